package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func updateOne(r *testrepo.Repo, w workplace) report.Rebased {
	r.T.Helper()
	return testrepo.JSON[report.Update](r, "update", w.id).Sessions[0]
}

// subjects lists the commits that the base lacks, oldest first.
func (w workplace) subjects() string {
	return strings.ReplaceAll(w.Git("log", "--reverse", "--format=%s", "origin/main..HEAD"), "\n", " ")
}

func (w workplace) publish() { w.Git("push", "-qfu", "origin", w.branch) }

func TestUpdateFetchesAndRebasesParentsFirst(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Git("config", "rebase.updateRefs", "true")
	parent := openWorkplace(r, "parent")
	parent.Commit("p1", "p", "1\n")
	child := openWorkplace(r, "child", "--from", "parent")
	child.Commit("c1", "c", "1\n")
	child.publish()
	r.Git("branch", "bystander", child.branch)
	idle := openWorkplace(r, "idle")
	r.Shepherd("release", child.id)
	leaf := openWorkplace(r, "leaf", "--from", "child")
	leaf.Commit("l1", "l", "1\n")
	parent.Write("p", "2\n")
	parent.Git("commit", "-qam", "p2", "--amend")
	head := r.Clone().OnMain("news", "n", "n\n")
	remote, bystander := r.Origin.Git("for-each-ref"), r.Tip("bystander")

	results := testrepo.JSON[report.Update](r, "update", child.id, idle.id, leaf.id, parent.id).Sessions
	is.Equal([]string{results[0].ID, results[1].ID}, []string{parent.id, child.id})
	is.Equal(child.subjects()+", "+leaf.subjects(), "p2 c1, p2 c1 l1")
	is.Equal(child.Git("rev-parse", "HEAD~1", "HEAD~2"), r.Tip(parent.branch)+"\n"+head)
	is.True(strings.Contains(results[1].Remedy, "--force-with-lease"))
	is.Equal(r.Origin.Git("for-each-ref"), remote) // nothing is pushed
	is.Equal(r.Tip("bystander"), bystander)
	is.Equal(r.Tip(idle.branch), head)
	for _, s := range testrepo.JSON[report.List](r, "list").Sessions {
		is.Equal(s.Empty, s.ID == idle.id) // it has not become "merged"
		is.Equal(s.State == "grace", s.ID != child.id)
	}
	is.Equal(strings.Count(r.Shepherd("update", "--all"), "current"), 4)
}

func TestUpdateDropsOnlyAParentThatLanded(t *testing.T) {
	t.Parallel()
	for fate, want := range map[string]string{"squashed": "c1", "reaped": "c1", "discarded": "p1 p2 c1"} {
		t.Run(fate, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), testrepo.New(t)
			parent := openWorkplace(r)
			parent.Commit("p1", "p", "1\n")
			parent.Commit("p2", "p", "2\n")
			child := openWorkplace(r, "--from", parent.id)
			child.Commit("c1", "c", "1\n")
			parent.Commit("after review", "p", "3\n") // so no commit of the child's has landed as it is
			parent.publish()
			if fate == "discarded" {
				r.Shepherd("discard", parent.id)
				r.OnMain("news", "n", "n\n")
			} else if r.Squash(parent.branch); fate == "reaped" {
				r.Shepherd("reap", "--grace", "0", parent.id)
			}
			r.Shepherd("update", "--all")
			is.Equal(child.subjects(), want)
			child.Git("merge-base", "--is-ancestor", "origin/main", "HEAD")
		})
	}
}

func TestUpdateKeepsWhatAParentGaveUp(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	parent := openWorkplace(r)
	parent.Commit("p1", "p1", "1\n")
	p2 := parent.Commit("p2", "p2", "2\n")
	child, late := openWorkplace(r, "--from", parent.id), openWorkplace(r, "--from", parent.id)
	child.Commit("c1", "c", "1\n")
	parent.Git("reset", "-q", "--hard", "origin/main")
	parent.Commit("anew", "p1", "1\n")
	is.True(strings.Contains(updateOne(r, child).Detail, "it keeps "+p2[:7]))
	is.Equal(child.subjects(), "anew p2 c1")

	parent.publish()
	r.Squash(parent.branch)
	is.True(strings.Contains(updateOne(r, late).Detail, "it keeps "+p2[:7]))
	is.Equal(late.subjects(), "p2")
}

func TestUpdateKeepsCommitsThatTheBaseReverted(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w := openWorkplace(r)
	w.Commit("one", "f", "1\n")
	more := openWorkplace(r, "--from", w.Git("rev-parse", "HEAD"))
	more.Commit("two", "g", "2\n")
	w.publish()
	r.Squash(w.branch)
	r.Git("revert", "--no-edit", "HEAD")
	r.Git("push", "-q")
	r.Shepherd("update", "--all")
	is.Equal(w.subjects()+", "+more.subjects(), "one, one two")
	r.Shepherd("reap", "--grace", "0")
	is.True(w.exists())
}

func TestUpdateDropsItsOwnCommitsThatWereSquashed(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w := openWorkplace(r)
	w.Commit("one", "f", "1\n")
	w.Commit("two", "f", "2\n")
	w.publish()
	r.Squash(w.branch)
	is.Equal(updateOne(r, w).Detail, "it has landed in origin/main")
	w.Commit("three", "f", "3\n")
	is.Equal(updateOne(r, w).Outcome, "updated")
	is.Equal(w.subjects(), "three")
}

func TestAConflictLeavesTheSessionAsItWas(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w, other := openWorkplace(r), openWorkplace(r)
	w.Commit("fine", "a", "a\n")
	tip := w.Commit("clash", "README", "mine\n")
	other.Commit("other", "o", "o\n")
	r.OnMain("theirs", "README", "theirs\n")
	files := testrepo.Snapshot(t, w.Dir)
	result := r.Try("update", "--all")
	is.Equal(result.Code, 1)
	is.True(strings.Contains(result.Stdout, "conflicts in README"))
	is.Equal(testrepo.Snapshot(t, w.Dir), files)
	is.Equal(w.Git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD"), tip+"\nrefs/heads/"+w.branch)
	is.Equal(other.Read("README"), "theirs\n")
	is.Equal(updateOne(r, w).Conflicts, []string{"README"})
}

func TestUpdateSkipsWhatARebaseWouldHarm(t *testing.T) {
	t.Parallel()
	for want, script := range map[string]string{
		"uncommitted changes: README": "git config rebase.autoStash true; echo more >>README",
		"untracked: notes":            "touch notes",
		"overwrite the ignored .env":  "echo secret >.env",
		"the ignored ignored/f":       "mkdir ignored; echo secret >ignored/f",
		"detached":                    "git switch -q --detach",
		"`git bisect` is in progress": "git bisect start",
		"one of its merges":           "git switch -qc side HEAD~; git commit -q --allow-empty -m side; git switch -q -; git merge -q --no-commit side; touch extra; git add extra; git commit -qm merge",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), testrepo.New(t)
			w := openWorkplace(r)
			w.Commit("work", "w", "w\n")
			w.Sh(script)
			r.OnMain("track them", ".gitignore", "", ".env", "public", "ignored/f", "public")
			tip, files := r.Tip(w.branch), testrepo.Snapshot(t, w.Dir)
			result := r.Try("update", w.id)
			is.Equal(result.Code, 1)
			is.True(strings.Contains(result.Stdout, "skipped") && strings.Contains(result.Stdout, want))
			is.Equal(r.Tip(w.branch), tip)
			is.Equal(testrepo.Snapshot(t, w.Dir), files)
		})
	}
}

func TestUpdateReplaysABranchThatMergedTheBase(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w := openWorkplace(r)
	w.Commit("work", "w", "w\n")
	r.OnMain("one", "n", "1\n")
	w.Git("merge", "-q", "--no-edit", "origin/main")
	r.OnMain("two", "n", "2\n")
	is.Equal(updateOne(r, w).Outcome, "updated")
	is.Equal(w.subjects(), "work")
}

func TestUpdateLeavesARunningHolderUnlessItAsks(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	pid, stop := sleeper(t, r)
	w := openWorkplace(r, "--pid", fmt.Sprint(pid))
	head := r.OnMain("news", "n", "n\n")
	is.True(strings.Contains(r.Shepherd("update", "--all"), "may be working"))
	stop()
	r.Shepherd("resume", w.id, "--", "git", "shepherd", "update")
	is.Equal(r.Tip(w.branch), head)
}

func TestUpdateNeedsTheRemoteOrOffline(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w := openWorkplace(r)
	head := r.OnMain("news", "n", "n\n")
	r.Git("remote", "set-url", "origin", r.Path("gone"))
	wantRefusal(t, r.Try("update", "--all"), "--offline")
	w.Shepherd("update", "--offline")
	is.Equal(r.Tip(w.branch), head)
}

func TestUpdateSkipsAgentsInTheMiddleOfATurn(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"busy", "[work]"}, []string{"asking", "[ask]"}, []string{"resting", "go"})
	testrepo.Eventually(t, "herdr has seen each turn", func() bool {
		return all[0].pane().Status == herdr.Working && all[1].pane().Status == herdr.Blocked && all[2].pane().Status != herdr.Working
	})
	head := h.OnMain("news", "n", "n\n")
	h.says(0, herdArgs("update --all"), "its agent is working", "waits for an answer")
	for i, m := range all {
		h.is.Equal(h.Tip(m.Branch) == head, i == 2)
	}
	h.OnMain("more", "n", "more\n")
	h.herdr.Intercept("echo garbage; exit")
	h.says(1, herdArgs("update resting"), "may be working")
}
