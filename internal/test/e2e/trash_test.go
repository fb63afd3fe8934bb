package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const collectGarbage = `git reflog expire --expire=now --all; git gc -q --prune=now`

func TestDiscardAndUndo(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, tree := startSession(r, "attempt")
	play(tree, "", `mkdir d; echo >d/f; line a 2 committed; on --detach; line a 3 detached
		echo staged >>a; git add a; echo unstaged >>a; rm b; rm -r d; ln -s /nowhere d; mkdir new; echo untracked >new/f; chmod 700 new/f
		echo secret >.env; git update-index --assume-unchanged README; echo hidden >>README`)
	const state = `git status --porcelain=v2 --branch; git diff --cached; git ls-files -v`
	files, status, tip := testrepo.Snapshot(t, s.Worktree), tree.Sh(state), r.Tip(s.Branch)

	is.Equal(testrepo.JSON[report.Reap](r, "discard", "attempt").Reaped[0].Tip, tip)
	is.True(!exists(s.Worktree) && r.Tip(s.Branch) == "" && r.Tip("control") != "")
	r.Sh(collectGarbage)
	r.Shepherd("undo")
	is.Equal(testrepo.Snapshot(t, s.Worktree), files)
	is.Equal(tree.Sh(state), status)
	is.Equal(r.Tip(s.Branch), tip)
}

func TestUndoLeavesAnIndexThatGitCanCollect(t *testing.T) {
	t.Parallel()
	r := newProject(t)
	s, tree := startSession(r)
	tree.Sh(`mkdir d; echo x >d/x; git add d; git write-tree`)
	r.Shepherd("discard", s.ID)
	r.Sh(collectGarbage + `; git shepherd undo; git gc -q; git fsck`)
}

func TestUndoKeepsTwoWorktreesSubmodulesApart(t *testing.T) {
	t.Parallel()
	r := newProject(t)
	play(r, "", addSubmodule+`add() { git worktree add -q -b $1 ../$1/tree; git -C ../$1/tree submodule -q update --init; }
		add one; git shepherd adopt --all; git shepherd reap --grace 0 one; add two; git shepherd undo`)
	is.New(t).Equal(r.Git("-C", "../one/tree/sub", "rev-parse", "--show-toplevel"), r.Path("../one/tree/sub"))
}

func TestUndoMeetsABranchThatCameBack(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := spentSession(r, "task")
	key, tip := "branch."+s.Branch, r.Tip(s.Branch)
	r.Git("config", key+".description", "saved")
	r.Shepherd("reap", s.ID)
	r.Git("switch", "-qc", s.Branch, tip)
	r.Git("config", key+".remote", "newer")
	is.True(strings.Contains(testrepo.JSON[report.Undo](r, "undo").Failed[0].Error, "checked out"))

	r.Git("switch", "-q", "main")
	r.Shepherd("undo")
	is.Equal(r.Git("config", "--get-all", key+".remote"), "newer")
	is.Equal(r.Git("config", key+".description"), "saved")
}

func TestDiscardRefuses(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, tree := startSession(r)
	tree.Sh(`git init -q nested; git branch develop`)
	for _, name := range []string{"main", "develop", s.ID} {
		is.Equal(r.Try("discard", name).Code, 1)
	}
	is.Equal(r.Try("discard").Code, 2)
	is.True(exists(tree.Path("nested")) && r.Tip("develop") != "")
}

func TestUndoChoosesAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := spentSession(r, "task")
	play(r, "x", `work; squash`)
	control := r.Tip("control")
	first := testrepo.JSON[report.Reap](r, "reap", "control", "task").Run
	r.Shepherd("reap")

	r.Git("branch", "control", "main")
	r.At(s.Worktree).Write("mine", "mine")
	refused := testrepo.JSON[report.Undo](r, "undo", first)
	is.Equal(len(refused.Failed), 2)
	is.Equal(r.Tip("control"), r.Tip("main"))
	is.Equal(len(testrepo.Snapshot(t, s.Worktree)), 1)

	r.Sh(`git branch -D control; rm -r ../repo.worktrees`)
	r.Shepherd("undo", "--only", "control")
	is.True(r.Tip("control") == control && r.Tip(s.Branch) == "" && r.Tip("x") == "")
	r.Shepherd("undo")
	r.Shepherd("undo")
	is.True(r.Tip("x") != "" && exists(s.Worktree))
	is.Equal(r.Try("undo").Code, 2)
	is.Equal(len(testrepo.JSON[report.Trash](r, "trash").Runs), 0)
}

func TestRestoredIsHeldUntilItMovesOrIsNamed(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Git("config", "shepherd.keep", "0")
	play(r, "x", `work; squash`)
	r.Shepherd("reap")
	r.Shepherd("undo")
	for range 2 { // the first expires the trash
		is.Equal(reapAsPlanned(r, everyFlag...), []string{})
	}
	play(r, "x", `on x; git commit -q --amend -m other; on main`)
	is.Equal(reapAsPlanned(r), []string{"x"})
	is.Equal(reapAsPlanned(r, "control"), []string{"control"})
}

func TestTrashKeepsWhatOnlyAReflogReached(t *testing.T) {
	t.Parallel()
	r := newProject(t)
	dropped := play(r, "x", `on -c x; line a 9 dropped; git rev-parse HEAD; git reset -q --hard HEAD~; line a 2 one; push; squash`)
	r.Shepherd("reap")
	r.Sh(collectGarbage)
	r.Git("cat-file", "-e", dropped)
}

func TestNothingGoesWithoutItsRecord(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	wantRefusal(t, withGitShim(r, `case "$*" in *unpack-objects*) exit 128;; esac`).Try("reap"), "nothing was removed")
	is.True(r.Tip("control") != "")
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, tree := spentSession(r, "task")
	tree.Write(".env", "secret")
	play(r, "x", `work; on -c y main; line a 9 y; push; on main`)
	x := r.Tip("x")
	run := testrepo.JSON[report.Reap](r, "reap", "--include-pushed").Run
	remaining := func() (branches []string) {
		r.Shepherd("reap")
		for _, run := range testrepo.JSON[report.Trash](r, "trash").Runs {
			for _, item := range run.Items {
				branches = append(branches, item.Branch)
			}
		}
		return branches
	}
	is.Equal(remaining(), []string{s.Branch, "control", "x", "y"})

	r.Git("config", "shepherd.keep", "0")
	play(r, "x", `drop; `+collectGarbage) // the remote-tracking branch was all that vouched for x
	is.Equal(remaining(), []string{"x", "y"})
	is.Equal(r.Git("notes", "--ref=shepherd/released", "list"), "")
	is.True(!strings.Contains(r.Sh(`find .git/shepherd`), ".env"))

	play(r, "", collectGarbage+`; git merge -q --squash `+x+`; commit; push`)
	is.Equal(remaining(), []string{"y"})
	r.Shepherd("trash", "--forget", run)
	is.Equal(r.Sh(`git for-each-ref refs/shepherd; ls .git/shepherd/trash`), "")
}
