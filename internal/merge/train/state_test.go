package train

import (
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/ledger"
)

func member(session string, number int, state ledger.PullState) ledger.TrainMember {
	return ledger.TrainMember{Session: session, Isolated: true, Pull: ledger.PullRequest{Number: number, State: state}}
}

func TestAnOfferTakesAnEndAndATimelyMerge(t *testing.T) {
	is := is.New(t)
	now := time.Now()
	merged := []ledger.TrainMember{member("aa11", 1, ledger.PullMerged)}
	open := []ledger.TrainMember{member("aa11", 1, ledger.PullOpen)}

	is.True(offerDue(ledger.Train{Members: merged, Ended: now}, now))
	is.True(!offerDue(ledger.Train{Members: merged}, now))
	is.True(!offerDue(ledger.Train{Members: open, Ended: now}, now))
	is.True(!offerDue(ledger.Train{Members: merged, Ended: now, Offered: now}, now))
	is.True(!offerDue(ledger.Train{Members: merged, Ended: now}, now.Add(lateMerge+time.Second)))
}

func TestEndingATrainClearsItsMarks(t *testing.T) {
	now := time.Now()
	members := []ledger.TrainMember{member("aa11", 1, ledger.PullOpen), member("bb22", 0, "")}
	running := ledger.Train{ID: "t1", Members: members}
	ended := ledger.Train{ID: "t1", Members: members, Ended: now}

	var details []string
	for _, event := range append(eventsBetween(ledger.Train{}, running, now), eventsBetween(running, ended, now)...) {
		details = append(details, event.Detail)
	}
	is.New(t).Equal(details, []string{"started", "#1 marked", "ended", "#1 cleared"})
}

func TestAMemberIsInOneRunningTrain(t *testing.T) {
	is := is.New(t)
	taken := member("aa11", 1, ledger.PullOpen)
	free := member("bb22", 2, ledger.PullOpen)
	trains := []ledger.Train{{ID: "t1", Members: []ledger.TrainMember{taken}}}

	_, err := freeMembers(trains, []ledger.TrainMember{free, member("", 1, ledger.PullOpen)}, false)
	is.True(err != nil) // the same request, named by its number

	members, err := freeMembers(trains, []ledger.TrainMember{taken, free}, true)
	is.NoErr(err)
	is.Equal(members, []ledger.TrainMember{free})
}
