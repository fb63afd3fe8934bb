package sweep

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/ledger"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// adopted returns a sweeper, and the worktree of a session that nothing holds.
func adopted(t *testing.T) (*is.I, *Sweeper, *testrepo.Repo, *testrepo.Repo) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Git("worktree", "add", "-q", "../tree")
	s, err := Open(t.Context(), r.Dir)
	is.NoErr(err)
	s.Policy.Grace = 0
	_, err = s.Adopt(t.Context(), false)
	is.NoErr(err)
	return is, s, r, r.At(r.Path("../tree"))
}

func TestCallersHoldsAndStep(t *testing.T) {
	is, s, r, tree := adopted(t)
	s.Holds = func(Entry) []Hold { return []Hold{{Code: "mine"}} }
	outcome, err := s.Reap(t.Context(), "tree")
	is.NoErr(err)
	is.Equal(outcome.Kept[0].State, Held)
	is.True(outcome.Kept[0].Has("mine"))

	refusal := errors.New("not yet")
	s.Holds = nil
	s.BeforeRemove = func(context.Context, Entry) error { return refusal }
	outcome, err = s.Reap(t.Context())
	is.NoErr(err)
	is.True(errors.Is(outcome.Failed[0].Err, refusal))
	is.Equal(tree.Read("README"), "hello\n")
	is.Equal(r.Git("for-each-ref", "refs/shepherd/trash"), "")
}

func TestProcessThatArrivesDuringTheSweep(t *testing.T) {
	is, s, _, tree := adopted(t)
	late := tree.Command("sleep", "600")
	s.BeforeRemove = func(context.Context, Entry) error { return late.Start() }
	outcome, err := s.Reap(t.Context())
	is.NoErr(late.Process.Kill())
	_ = late.Wait()
	is.NoErr(err)
	is.Equal(len(outcome.Failed), 1)
	is.Equal(tree.Read("README"), "hello\n")
}

func TestBranchThatAFailedItemNeedsStays(t *testing.T) {
	is, s, r, _ := adopted(t)
	r.Sh(`git branch lower; git branch -qu lower tree`)
	s.BeforeRemove = func(_ context.Context, e Entry) error {
		if e.Session != nil {
			return errors.New("not yet")
		}
		return nil
	}
	outcome, err := s.Reap(t.Context())
	is.NoErr(err)
	is.Equal(len(outcome.Failed), 2)
	is.True(r.Tip("lower") != "")
}

func TestIncludedCopiesNeedNoPlaceInTheTrash(t *testing.T) {
	is, s, r, tree := adopted(t)
	s.Included = func(string) bool { return true }
	r.Write("ignored/same", "1", "ignored/edited", "1")
	tree.Write("ignored/same", "1", "ignored/edited", "2")
	files := testrepo.Snapshot(t, tree.Dir)
	_, err := s.Reap(t.Context())
	is.NoErr(err)
	is.Equal(r.Sh(`ls .git/shepherd/trash/*/*/files/ignored`), "edited")
	_, err = s.Undo(t.Context(), "", "")
	is.NoErr(err)
	is.Equal(testrepo.Snapshot(t, tree.Dir), files)
}

func TestUndoNamesACopyThatCannotComeBack(t *testing.T) {
	is, s, r, tree := adopted(t)
	s.Included = func(string) bool { return true }
	large := strings.Repeat("1", 2<<20)
	r.Write("ignored/gone", large, "ignored/changed", large, "ignored/same", large)
	tree.Write("ignored/gone", large, "ignored/changed", large, "ignored/same", large)
	_, err := s.Reap(t.Context())
	is.NoErr(err)
	is.NoErr(os.Remove(r.Path("ignored/gone")))
	r.Write("ignored/changed", "other")
	undone, err := s.Undo(t.Context(), "", "")
	is.NoErr(err)
	is.Equal(undone.Items[0].Absent, []string{"ignored/changed", "ignored/gone"})
	is.Equal(tree.Sh(`ls ignored`), "same")
}

func TestTheMainCheckoutNeverGoes(t *testing.T) {
	is, s, r, _ := adopted(t)
	session, err := s.Ledger.Create(t.Context(), ledger.Lease{ID: "aa00"}, false)
	is.NoErr(err)
	is.NoErr(s.Ledger.SetLocal(session.ID, ledger.Local{Worktree: r.Dir}))
	outcome, err := s.Reap(t.Context(), session.ID)
	is.NoErr(err)
	is.Equal(len(outcome.Reaped), 1)
	is.Equal(r.Read("README"), "hello\n")
}

func TestParseDuration(t *testing.T) {
	is := is.New(t)
	for text, want := range map[string]time.Duration{
		"0": 0, "0s": 0, "90m": 90 * time.Minute, "1.5h": 90 * time.Minute, "1w2d": 9 * 24 * time.Hour,
	} {
		got, err := ParseDuration(" " + text + " ")
		is.NoErr(err)
		is.Equal(got, want)
	}
}

func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"", "24", "-1h", "99999999999w", "1h30"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ParseDuration(text); err == nil && d < 0 {
			t.Errorf("%q gives %v", text, d)
		}
	})
}
