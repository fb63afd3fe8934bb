package train

import (
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// lateMerge is how long after a train's end a merge still counts towards its offer.
const lateMerge = 30 * time.Minute

// State is where a train stands.
type State string

// The states.
const (
	Running State = "running"
	// Waiting has ended with nothing merged, and a late merge would still count.
	Waiting  State = "waiting"
	Ended    State = "ended"
	Offered  State = "offered"
	Finished State = "finished"
)

// StateOf tells the state of a train that has not crashed.
func StateOf(t ledger.Train, now time.Time) State {
	switch {
	case t.Ended.IsZero():
		return Running
	case !t.Finished.IsZero():
		return Finished
	case !t.Offered.IsZero():
		return Offered
	case now.Sub(t.Ended) <= lateMerge:
		return Waiting
	}
	return Ended
}

// Marked reports that a member of a train that has not crashed is being merged.
func Marked(t ledger.Train, member ledger.TrainMember) bool {
	return t.Ended.IsZero() && member.Session != "" && !member.Left && member.Pull.State == ledger.PullOpen
}

// OutcomeOf is the state of a member's pull request. Without one, the member is "pending", or has "left".
func OutcomeOf(member ledger.TrainMember) string {
	switch {
	case member.Pull.State != "":
		return string(member.Pull.State)
	case member.Left:
		return "left"
	}
	return "pending"
}

// Queued returns the numbers of the pull requests in the trains that run, sorted.
func Queued(trains []ledger.Train) []int {
	var numbers []int
	for _, t := range trains {
		for _, member := range t.Members {
			if t.Ended.IsZero() && member.Pull.Number != 0 {
				numbers = append(numbers, member.Pull.Number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// offerDue reports that a train has ended lately with merged work that the main checkout lacks. A member
// that worked in the main checkout does not count: it left the checkout on a branch that needs no fast-forward.
func offerDue(t ledger.Train, now time.Time) bool {
	return StateOf(t, now) == Waiting && slices.ContainsFunc(t.Members, func(member ledger.TrainMember) bool {
		return member.Isolated && member.Pull.State == ledger.PullMerged
	})
}

// eventsBetween returns the events that tell of a train's change. Before is zero for a new train.
func eventsBetween(before, after ledger.Train, now time.Time) []ledger.Event {
	var events []ledger.Event
	add := func(kind, session, detail string) {
		events = append(events, ledger.Event{Time: now, Type: kind, Session: session, Train: after.ID, Detail: detail})
	}
	if before.ID == "" {
		add("train", "", "started")
	}
	if before.Ended.IsZero() && !after.Ended.IsZero() {
		add("train", "", "ended")
	}
	for i, member := range after.Members {
		wasMarked := i < len(before.Members) && Marked(before, before.Members[i])
		switch isMarked := Marked(after, member); {
		case isMarked && !wasMarked:
			add("merging", member.Session, fmt.Sprintf("#%d marked", member.Pull.Number))
		case wasMarked && !isMarked:
			add("merging", member.Session, fmt.Sprintf("#%d cleared", member.Pull.Number))
		}
	}
	if before.Offered.IsZero() && !after.Offered.IsZero() {
		add("offer", "", "`git shepherd train finish` fast-forwards the main checkout")
	}
	if before.Finished.IsZero() && !after.Finished.IsZero() {
		add("train", "", "finished")
	}
	return events
}
