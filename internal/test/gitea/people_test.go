package gitea

import (
	"fmt"
	"testing"

	sdk "gitea.dev/sdk"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// startWork starts a session of Ada's on a branch of that name, with one commit. It returns its worktree.
func (p *project) startWork(name string) *testrepo.Repo {
	p.t.Helper()
	session := testrepo.JSON[report.Session](p.Repo, "start", name, "--branch", name)
	worktree := p.At(session.Worktree)
	worktree.Commit("work on "+name, name, "work\n")
	return worktree
}

func TestATrainGoesByTheForge(t *testing.T) {
	needServer(t)
	p := newProject(t, "train")
	p.pushAll()
	p.Git("config", "shepherd.forge", "gitea")
	names := []string{"good", "draft", "failing", "dropped"}
	for _, name := range names {
		p.startWork(name)
	}
	p.pushAll()
	good := p.open(ada, "good", "main", "good")
	p.open(ada, "draft", "main", "WIP: draft")
	p.open(ada, "failing", "main", "failing")
	p.close(p.open(ada, "dropped", "main", "dropped"))
	_, _, err := ben.API.Repositories.CreateStatus(t.Context(), ada.Login, p.name, p.Tip("failing"),
		sdk.CreateStatusOption{State: sdk.StatusFailure, Context: "tests"})
	p.is.NoErr(err)

	wantText(t, p.Shepherd("list", "--fetch"), "#1 open", "#2 draft", "#3 open, checks failing", "#4 closed")
	p.Shepherd("ready", "good", "draft", "failing")
	started := p.Try("train", "start", "--no-agent")
	wantText(t, started.Stderr, "draft (#2) is left out", "failing (#3) is left out")

	p.merge(good, sdk.MergeStyleSquash)
	wantText(t, p.Shepherd("train", "end"), "merged")
	p.Shepherd("train", "finish")
	p.is.Equal(p.Read("good"), "work\n")
	p.is.Equal(reapedIn(p.sweep(p.job(ben.Token))), []string{"good"})
}

func TestAReviewerAndTheAuthorShareABranch(t *testing.T) {
	needServer(t)
	p := newProject(t, "review")
	p.pushAll()
	work := p.startWork("task")
	work.Git("push", "-q", "-u", "origin", "task")
	number := p.open(ada, "task", "main", "task")
	p.Shepherd("hooks", "install")
	p.Shepherd("sync")

	reviewer := p.clone(ben, ben.Token)
	review := testrepo.JSON[report.Session](reviewer, "start", "--pr", fmt.Sprint(number))
	reviewer.Shepherd("sync")
	wantText(t, reviewer.Shepherd("list"), "Ada on ")

	// Ben's lease is known here, and does not stop Ada.
	p.Shepherd("sync")
	wantText(t, p.Shepherd("list"), "Ben on ")
	work.Git("commit", "-q", "--amend", "-m", "reworded")
	work.Git("push", "-q", "--force-with-lease")
	p.merge(number, sdk.MergeStyleSquash)

	// The branch stays for as long as either lease is live.
	job := p.job(ben.Token)
	p.Shepherd("release", "task")
	p.Shepherd("sync") // On a slow machine, release may have given up on its own sync.
	held := p.sweep(job, "--grace", "1h").Kept
	wantText(t, held[1].Holds[0].Detail, "Ben on ")
	reviewer.Shepherd("release", review.ID)
	reviewer.Shepherd("sync")
	p.is.Equal(holdsIn(p.sweep(job, "--grace", "1h"))["task"], "grace")
}
