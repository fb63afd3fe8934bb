package move

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// fixture is a worktree, and a commit that changes its files in every way that git knows.
type fixture struct {
	*testrepo.Repo
	is      *is.I
	repo    *git.Repo
	request Request
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Sh(`mkdir -p folder/deep gone/deep
		for f in edited kept file mode folder/deep/f gone/deep/f "$(printf 'caf\303\251 \n')"; do echo old >"$f"; done
		ln -s kept link
		git add -A && git commit -qm old && git worktree add -q -b task ../tree
		git rm -qr file folder gone link
		mkdir -p file added/deep
		for f in edited file/f folder link added/deep/f; do echo new >$f; done
		chmod +x mode && ln -s edited new-link
		git add -A && git commit -qm new`)
	repo, err := git.Open(t.Context(), r.Dir)
	is.NoErr(err)
	worktrees, err := repo.Worktrees(t.Context())
	is.NoErr(err)
	request := Request{Worktree: worktrees[1], To: r.Tip("main"), Reason: "test", Check: func() error { return nil }}
	return fixture{Repo: r.At(worktrees[1].Path), is: is, repo: repo, request: request}
}

func noRecord(context.Context, json.RawMessage) error { return nil }

// status lists everything in the worktree that its HEAD lacks, empty folders too.
func (f fixture) status() string {
	return f.Sh(`git status --porcelain --ignored; find . -type d -empty; ls "$(git rev-parse --git-dir)" -A |
		grep -e shepherd -e lock || :`)
}

func TestAMoveGivesWhatACheckoutWould(t *testing.T) {
	f := newFixture(t)
	moved, err := Do(t.Context(), f.repo, f.request, noRecord)
	f.is.NoErr(err)
	f.is.True(moved)
	f.is.Equal(f.Tip("task"), f.request.To)
	f.is.Equal(f.status(), "")
}

func TestASparseWorktreeStaysSparse(t *testing.T) {
	f := newFixture(t)
	f.Git("sparse-checkout", "set", "--skip-checks", "file")
	_, err := Do(t.Context(), f.repo, f.request, noRecord)
	f.is.NoErr(err)
	f.is.Equal(f.status(), "")
	f.is.Equal(f.Sh(`find . -name f`), "./file/f")
}

// Each save comes after the last check that a caller can make.
func TestASaveAtTheLastMomentStopsTheMove(t *testing.T) {
	for name, test := range map[string]struct{ save, file, status string }{
		"in place":     {save: `echo mine >edited`, file: "edited", status: "M edited"},
		"by a rename":  {save: `echo mine >temp; mv temp mode`, file: "mode", status: "M mode"},
		"a new file":   {save: `echo mine >new-link`, file: "new-link", status: "?? new-link"},
		"in a folder":  {save: `echo mine >folder/mine`, file: "folder/mine", status: "?? folder/mine"},
		"as a parent":  {save: `echo mine >added`, file: "added", status: "?? added"},
		"to a deleted": {save: `echo mine >gone/deep/f`, file: "gone/deep/f", status: "M gone/deep/f"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.request.Check = func() error {
				f.Sh(test.save)
				return nil
			}
			moved, err := Do(t.Context(), f.repo, f.request, noRecord)
			f.is.True(err != nil)
			f.is.True(!moved)
			f.is.Equal(f.Tip("task"), f.request.Worktree.Head)
			f.is.Equal(f.Read(test.file), "mine\n")
			f.is.Equal(strings.TrimSpace(f.status()), test.status)
		})
	}
}

func TestABranchThatCannotMoveGetsItsFilesBack(t *testing.T) {
	f := newFixture(t)
	before := testrepo.Snapshot(t, f.Dir)
	f.Sh(`touch "$(git rev-parse --git-path refs/heads/task.lock)"`)
	_, err := Do(t.Context(), f.repo, f.request, noRecord)
	f.is.True(errors.Is(err, git.ErrLocked))
	f.is.Equal(testrepo.Snapshot(t, f.Dir), before)
	f.is.Equal(f.status(), "")
}

func TestAWriteThroughAnOpenFileIsKept(t *testing.T) {
	f := newFixture(t)
	open, err := os.OpenFile(f.Path("edited"), os.O_APPEND|os.O_WRONLY, 0)
	f.is.NoErr(err)
	defer open.Close()
	_, err = Do(t.Context(), f.repo, f.request, func(context.Context, json.RawMessage) error {
		_, err := open.WriteString("late\n")
		return err
	})
	f.is.NoErr(err)
	f.is.Equal(f.Read("edited"), "new\n")
	f.is.Equal(f.Read("edited.saved-during-update"), "old\nlate\n")
}
