package sweep

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// testRule gives every entry the same answers.
type testRule struct {
	BaseRule
	hold     Code
	holdsErr error
	refusal  error
}

func (r testRule) Holds(_ context.Context, entries []Entry) ([][]Hold, error) {
	if r.hold == "" {
		return nil, r.holdsErr
	}
	return slices.Repeat([][]Hold{{{Code: r.hold}}}, len(entries)), nil
}

func (r testRule) BeforeRemove(_ context.Context, entries []Entry) []error {
	return slices.Repeat([]error{r.refusal}, len(entries))
}

// countingTeardown counts the entries that it is given.
type countingTeardown struct {
	BaseRule
	entries int
}

func (r *countingTeardown) TearDown(_ context.Context, entries []Entry) []error {
	r.entries += len(entries)
	return nil
}

func codesOf(holds []Hold) []Code {
	var codes []Code
	for _, hold := range holds {
		codes = append(codes, hold.Code)
	}
	return codes
}

func TestTheOrderOfRulesDoesNotMatter(t *testing.T) {
	is, s, _, _ := adopted(t)
	first := testRule{hold: "first"}
	second := testRule{hold: "second"}
	for _, rules := range [][]Rule{{first, second}, {second, first}} {
		entry, err := s.With(s.Policy, rules...).Explain(t.Context(), "tree")
		is.NoErr(err)
		is.Equal(codesOf(entry.Holds), []Code{"first", "second"})
	}
	is.Equal(len(s.Rules), 0) // With leaves its receiver alone
}

func TestARuleThatFailsHoldsItsBatch(t *testing.T) {
	is, s, _, _ := adopted(t)
	outcome, err := s.With(s.Policy, testRule{holdsErr: errors.New("no answer")}).Reap(t.Context(), "tree")
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 0)
	is.Equal(codesOf(outcome.Kept[0].Holds), []Code{CodeFailed})
}

func TestTeardownNeedsARuleAndWaitsForAllOthers(t *testing.T) {
	is, s, r, _ := adopted(t)
	r.Git("config", "shepherd.teardown", "dropdb scratch")
	outcome, err := s.Discard(t.Context(), "tree")
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 0)
	is.Equal(codesOf(outcome.Kept[0].Holds), []Code{CodeNoTeardown})

	teardown := &countingTeardown{}
	outcome, err = s.With(s.Policy, teardown, testRule{refusal: errors.New("not yet")}).Reap(t.Context())
	is.NoErr(err)
	is.Equal(len(outcome.Failed), 1)
	is.Equal(teardown.entries, 0)

	outcome, err = s.With(s.Policy, teardown).Reap(t.Context())
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 1)
	is.Equal(teardown.entries, 1)
}

func TestOpenHoldsWhatTheLedgerShowsInProgress(t *testing.T) {
	is, s, _, _ := adopted(t)
	entry, err := s.Explain(t.Context(), "tree")
	is.NoErr(err)
	id := entry.Session.ID
	_, err = s.Ledger.Update(t.Context(), id, "flag", func(lease *ledger.Lease) bool {
		lease.Flags = ledger.Flags{Ready: true, Stopped: true, Limited: true}
		lease.Flags.Plan.Phase = ledger.Planning
		return true
	})
	is.NoErr(err)
	_, err = s.Ledger.UpdateJournal(t.Context(), func(journal *ledger.Journal) error {
		member := ledger.TrainMember{Session: id, Pull: ledger.PullRequest{Number: 1, State: ledger.PullOpen}}
		journal.Trains = []ledger.Train{{ID: "1", Members: []ledger.TrainMember{member}, Active: time.Now()}}
		return nil
	})
	is.NoErr(err)

	outcome, err := s.Reap(t.Context(), id)
	is.NoErr(err)
	is.Equal(codesOf(outcome.Kept[0].Holds), []Code{CodeMerging, CodeStopped, CodeUsageLimit, CodeReady, CodePlanning})
}

func TestAZeroPolicyExpiresNothingAndKeepsProtection(t *testing.T) {
	is, s, r, _ := adopted(t)
	_, err := s.Discard(t.Context(), "tree")
	is.NoErr(err)
	r.Sh(`git branch stable; git config shepherd.protect stable`)
	s, err = Open(t.Context(), r.Dir)
	is.NoErr(err)
	s.Ledger.Now = func() time.Time { return time.Now().AddDate(1, 0, 0) }

	outcome, err := s.With(Policy{History: true}).Reap(t.Context())
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 0)
	runs, err := s.Ledger.Runs(t.Context(), "")
	is.NoErr(err)
	is.Equal(len(runs), 1)

	_, err = s.With(Policy{KeepNothing: true}).Reap(t.Context())
	is.NoErr(err)
	is.Equal(r.Git("for-each-ref", "refs/shepherd/trash"), "")
}

func TestOpenOutsideARepository(t *testing.T) {
	_, err := Open(t.Context(), t.TempDir())
	is.New(t).True(errors.Is(err, ErrNotRepository))
}
