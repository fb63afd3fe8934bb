package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAPullRequestBelongsToTheBranchThatMadeItsCommit(t *testing.T) {
	f := newFlow(t)
	parent := f.session("parent").proposes(1)
	child, puller, amender := f.session("child", "--from", "parent"), f.session("puller"), f.session("amender").proposes(7)
	child.tree().Commit("mine", "child", "1")
	parent.proposes(1)
	child.tree().Git("rebase", "-q", parent.Branch)
	puller.tree().Git("merge", "-q", "--ff-only", parent.Branch)
	amender.tree().Git("commit", "-q", "--amend", "-m", "reworded, and not pushed")
	amender.tree().Git("merge", "-q", "--no-edit", parent.Branch)
	f.Origin.Git("update-ref", "refs/pull/9/head", "main")

	f.refresh()
	f.is.Equal(f.requests(parent, child, puller, amender), "1 open, 0, 0, 7 open")

	child.tree().Git("push", "-q", "origin", "HEAD:refs/heads/other-name", "HEAD:refs/merge-requests/12/head")
	f.Git("reflog", "expire", "--expire=all", "refs/heads/"+child.Branch)
	listed := f.Shepherd("list", "--fetch", "--json")
	f.is.Equal(gjson.Get(listed, `sessions.#(name=="child").[pull_request,pull_request_state]`).Raw, `[12,"open"]`)
	f.closes("other-name")
	f.refresh()
	f.is.Equal(f.requests(child), "12 closed")
}

func TestWhatBecomesOfAPullRequest(t *testing.T) {
	f := newFlow(t)
	f.Git("config", "shepherd.base", "main") // the remote's is the one that counts
	merged, closed, suggested := f.session("merged").proposes(1), f.session("closed").proposes(2), f.session("suggested").proposes(3)
	f.refresh()
	f.changesNothing(f.refresh)

	f.merges(1, merged.Branch)
	merged.tree().Commit("after the merge", "more", "1")
	f.closes(closed.Branch)
	closed.tree().Git("reset", "-q", "--hard", "main")
	reviewer := f.Clone("--branch", suggested.Branch)
	reviewer.Commit("a suggestion", suggested.ID+"3", "better\n")
	reviewer.Git("push", "-q", "origin", "HEAD:refs/pull/3/head")
	f.merges(3, suggested.Branch)
	unseen := f.session("unseen", "--auto-merge").proposes(4)
	f.merges(4, unseen.Branch)

	f.is.NoErr(os.Rename(f.Origin.Dir, f.Origin.Dir+"-away"))
	f.changesNothing(func() { f.says(1, herdArgs("watch --once"), "pull requests: list origin") })
	f.is.NoErr(os.Rename(f.Origin.Dir+"-away", f.Origin.Dir))
	f.Git("remote", "set-branches", "origin", "no-such/*")
	f.changesNothing(func() { f.says(1, herdArgs("watch --once"), "a fetch does not update origin/main") })
	f.Git("remote", "set-branches", "origin", "*")
	trace := f.Path(".git/trace")
	f.With("GIT_TRACE="+trace).Shepherd("watch", "--once")
	f.is.Equal(strings.Count(f.Read(".git/trace"), "git ls-remote"), 1)
	f.is.Equal(f.requests(merged, closed, suggested, unseen), "1 merged, 2 closed, 3 merged, 4 merged")
	f.is.True(!f.flags(unseen).Ready)

	f.Origin.Git("branch", closed.Branch, "refs/pull/2/head")
	merged.proposes(5)
	f.refresh()
	f.is.Equal(f.requests(merged, closed), "5 open, 2 open")
}

func TestAPullRequestMovesTheGateAndMakesReadyOnce(t *testing.T) {
	f := newFlow(t)
	planned, plain := f.session("planned", "--plan", "--auto-merge"), f.session("plain")
	f.is.Equal(planned.holds(), []string{"planning"})
	f.says(0, herdArgs("list"), "it is planning")
	planned.proposes(1)
	plain.proposes(2)
	f.refresh()
	f.is.Equal(planned.holds(), []string{"ready"})
	f.is.True(f.flags(plain).Plan.Phase == "" && !f.flags(plain).Ready)

	f.Shepherd("ready", "--off", "planned")
	planned.proposes(1)
	f.refresh()
	f.is.True(!f.flags(planned).Ready)
	f.is.Equal(f.details("plan-gate"), []string{"executing: #1 has appeared"})
}

func TestStartOnAPullRequest(t *testing.T) {
	f := newFlow(t)
	f.fork(1)
	f.fork(2).Git("push", "-q", "origin", "HEAD:refs/heads/their-work")
	f.Git("fetch", "-q")
	f.changesNothing(func() {
		f.says(2, herdArgs("start --pr 3"), "origin has no pull request #3")
		f.says(2, herdArgs("start --pr -1"), "give the number")
		f.says(2, herdArgs("start --pr 1 --from main"), "leave out --from")
		f.says(2, herdArgs("start --pr 2 --agent clod --prompt go"), "unknown agent")
	})

	fork, ours := f.session("fork", "--pr", "1"), f.session("ours", "--pr", "#2")
	f.is.Equal([]string{fork.Branch, fork.tree().Read("fork1"), ours.Branch}, []string{"pr-1", "done\n", "their-work"})
	f.says(2, herdArgs("start --pr 1"), "is the branch of session "+fork.ID)
	tip := ours.tree().Commit("more", "more", "1")
	ours.tree().Git("push", "-q")
	f.is.Equal(f.Origin.Tip("their-work"), tip)

	f.merges(1, "none")
	f.Shepherd("release", "fork")
	f.says(0, herdArgs("watch --once --reap"), "#1 merged", "reaped")
	f.is.Equal(f.requests(ours), "2 open")
	f.says(2, herdArgs("start --pr 1"), "already merged")
}
