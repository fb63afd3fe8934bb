package e2e

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// startTrain starts a train that is run by the session named driver, or by a person.
func (f *flow) startTrain(driver string, names ...string) {
	f.t.Helper()
	trains := f.reopen()
	var drive train.Driver
	if driver != "" {
		drive = func(ctx context.Context, _, _ string) (string, error) {
			found, err := trains.Find(ctx, driver)
			f.is.NoErr(err)
			return found[0].Session.ID, nil
		}
	}
	_, err := trains.Start(f.t.Context(), names, drive)
	f.is.NoErr(err)
}

func (f *flow) endTrain() {
	f.t.Helper()
	_, err := f.reopen().End(f.t.Context(), "")
	f.is.NoErr(err)
}

// trains describes each train by its state and its members' outcomes. A star is a mark.
func (f *flow) trains() string {
	f.t.Helper()
	trains, err := f.reopen().List(f.t.Context())
	f.is.NoErr(err)
	var words []string
	for _, t := range trains {
		words = append(words, string(train.StateOf(t, f.now()))+":")
		for _, m := range t.Members {
			words = append(words, train.OutcomeOf(m)+map[bool]string{true: "*"}[train.Marked(t, m)])
		}
	}
	return strings.Join(words, " ")
}

func TestMembersAreMarkedWhileTheirPullRequestIsOpen(t *testing.T) {
	f := newFlow(t)
	driver := f.session("driver")
	first := f.session("first").proposes(1)
	late := f.session("late")
	outside := f.session("outside").proposes(2)
	f.fork(4)
	f.startTrain("driver", "1", "late", "first", "4")
	f.is.Equal(f.trains(), "running: open* pending open")
	f.is.Equal(driver.holds(), []string{"train"})
	f.is.Equal(first.holds(), []string{"merging"})
	f.is.Equal(late.holds(), []string{"train"})
	f.is.Equal(outside.holds(), nil)

	// The train's agent checks a member out, and so has its pull request too.
	driver.tree().Git("switch", "-q", "-c", "review", f.Origin.Git("rev-parse", "refs/pull/4/head"))
	late.proposes(3)
	f.refresh()
	f.is.Equal(f.requests(driver), "4 open")
	f.is.Equal(f.trains(), "running: open* open* open")
	f.changesNothing(f.refresh)

	f.closes(first.Branch)
	f.merges(4, "none")
	f.refresh()
	f.is.Equal(f.trains(), "running: closed open* merged")
	f.endTrain()
	f.refresh()
	f.is.Equal(f.trains(), "waiting: closed open merged") // nothing with a worktree of its own has merged
	f.is.Equal(late.holds(), nil)

	f.skip(29 * time.Minute)
	f.merges(3, late.Branch)
	f.refresh()
	f.is.Equal(f.trains(), "offered: closed merged merged")
	f.Origin.Git("branch", first.Branch, "refs/pull/1/head")
	f.refresh()
	f.is.Equal(f.details("merging"), []string{"#1 marked", "#3 marked", "#1 cleared", "#3 cleared"})
	f.is.Equal(len(f.details("offer")), 1)
}

func TestTheWaitForALateMergeStartsAtTheEnd(t *testing.T) {
	f := newFlow(t)
	a := f.session("a").proposes(1)
	b := f.session("b").proposes(2)
	f.startTrain("", "a")
	f.skip(20 * time.Hour)
	f.merges(1, a.Branch)
	f.refresh()
	f.skip(20 * time.Hour) // the merge was a sign of life
	f.refresh()
	f.is.Equal(f.trains(), "running: merged") // and no offer comes before the end
	f.endTrain()

	f.startTrain("", "b")
	f.endTrain()
	f.skip(31 * time.Minute)
	f.merges(2, b.Branch)
	f.refresh()
	f.is.Equal(f.trains(), "offered: merged ended: open")
	f.is.Equal(len(f.details("offer")), 1)
	f.skip(31 * 24 * time.Hour)
	f.is.Equal(f.trains(), "")
}

func TestACrashedTrainLapsesSilently(t *testing.T) {
	f := newFlow(t)
	driver := f.session("driver")
	a := f.session("a").proposes(1)
	b := f.session("b").proposes(2)
	f.startTrain("driver", "a", "b")
	f.merges(1, a.Branch)
	f.refresh()

	f.skip(23 * time.Hour)
	_, err := f.reopen().Ledger.Renew(t.Context(), driver.ID)
	f.is.NoErr(err)
	f.skip(23 * time.Hour)
	f.is.Equal(f.trains(), "running: merged open*") // slow, but alive
	f.skip(2 * time.Hour)
	f.is.Equal(f.trains(), "")
	f.refresh()
	_, err = f.reopen().Ledger.Renew(t.Context(), driver.ID)
	f.is.NoErr(err)
	f.is.Equal(f.trains(), "") // and it does not come back

	_, err = f.reopen().Resume(t.Context(), "driver", os.Getpid())
	f.is.NoErr(err)
	f.startTrain("driver", "b")
	f.skip(100 * time.Hour)
	f.is.Equal(f.trains(), "running: open*") // its agent runs, though no watch renews its lease
	_, err = f.reopen().Ledger.Retake(t.Context(), driver.ID, nil)
	f.is.NoErr(err)
	f.Shepherd("discard", "driver")
	f.is.Equal(b.holds(), nil)
	f.refresh()
	f.is.Equal(f.details("offer"), nil)
	f.is.Equal(f.details("train"), []string{"started", "started"})
}

func TestWorkInTheMainCheckoutEarnsNoOffer(t *testing.T) {
	f := newFlow(t)
	book := f.reopen().Ledger
	start := f.Tip("main")
	f.Origin.Git("update-ref", "refs/pull/1/head", f.Branch("here", "here", "1"))
	_, err := book.Create(t.Context(), ledger.Lease{ID: "aa11", Branch: "here", Start: start}, false)
	f.is.NoErr(errors.Join(err, book.SetLocal("aa11", ledger.Local{Worktree: f.Dir})))
	f.startTrain("", "aa11")
	f.is.Equal(f.trains(), "running: open*")
	f.merges(1, "here")
	f.refresh()
	f.endTrain()
	f.is.Equal(f.trains(), "waiting: merged")
}

func TestTrainsRefuseBadInputAndTakeEachMemberOnce(t *testing.T) {
	f := newFlow(t)
	f.session("a", "--auto-merge").proposes(1)
	f.session("b").proposes(2)
	f.session("driver")
	f.changesNothing(func() {
		f.says(2, herdArgs("train start --no-agent a nobody"), `no such session: "nobody"`)
		f.says(2, herdArgs("train start --no-agent a 9"), "no pull request #9")
		f.says(2, herdArgs("train start --no-agent --model x"), "leave out")
		f.says(2, herdArgs("train start", strings.Fields(strings.Repeat("1 ", 101))...), "the limit is 100")
		f.says(2, herdArgs("train end"), "no train is running")
	})
	f.says(2, herdArgs("train start --agent clod"), "unknown agent")
	f.is.Equal(f.details("train"), nil)
	f.says(2, herdArgs("train status t1"), `no train "t1"`)

	codes := make([]int, 3)
	var racers sync.WaitGroup
	for i := range codes {
		racers.Go(func() { codes[i] = f.Try("train", "start", "--no-agent").Code })
	}
	racers.Wait()
	f.is.Equal(slices.Sorted(slices.Values(codes)), []int{0, 2, 2})
	f.startTrain("driver", "b")
	f.changesNothing(func() {
		f.says(2, herdArgs("train start --no-agent #1"), "a is already in train t1")
		f.says(2, herdArgs("train start --no-agent driver"), "cannot be a member")
		f.says(2, herdArgs("train end"), "both t1 and t2 are running")
	})
}
