package gitea

import (
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestEveryMergeStyleIsReaped(t *testing.T) {
	needServer(t)
	p := newProject(t, "styles")
	_, _, err := ada.API.Repositories.EditRepo(t.Context(), ada.Login, p.name,
		sdk.EditRepoOption{HasPullRequests: new(true), AllowFastForwardOnlyMerge: new(true)})
	p.is.NoErr(err)
	// The fast-forward comes first, while its branch is up to date.
	styles := []string{"fast-forward-only", "merge", "rebase", "rebase-merge", "squash"}
	for _, style := range styles {
		p.topic(style, "main")
	}
	p.Git("branch", "marker", "fast-forward-only~")
	p.pushAll()
	for _, style := range styles {
		number := p.open(ada, style, "main", style)
		if style == "squash" {
			p.editOnServer(number, style, "suggestion")
		}
		p.merge(number, sdk.MergeStyle(style))
	}

	job := p.job(ben.Token)
	p.is.Equal(reapedIn(p.sweep(job, "--dry-run")), styles)
	job.Git("config", "shepherd.forge", "gitea")
	reap := p.sweep(job)
	p.is.Equal(reapedIn(reap), styles)
	p.is.Equal(p.branches(), []string{"main", "marker"})

	edited := reap.Reaped[4]
	p.is.Equal(edited.Requests, []int{5})
	p.is.Equal(edited.Author, ben.Login)

	// Ada puts one back with the printed line, and the next sweep leaves it.
	p.Sh(edited.Restore)
	p.is.Equal(holdsIn(p.sweep(job))["squash"], "restored")
}

func TestOpenRequestsStayOpen(t *testing.T) {
	needServer(t)
	p := newProject(t, "open")
	p.Git("branch", "release/1.0")
	p.topic("hotfix", "main")
	p.topic("lower", "main")
	p.topic("upper", "lower")
	p.topic("under-a-fork", "main")
	p.pushAll()

	// Ben builds on one of Ada's branches, in his fork.
	p.fork()
	p.topic(forkedBranch, "under-a-fork")
	as(t, p.Repo, ben, ben.Token).Git("push", "-q", p.url(ben), forkedBranch)
	p.open(ben, "ben:"+forkedBranch, "under-a-fork", "from a fork")
	p.open(ada, "upper", "lower", "the top of a stack")
	backport := p.open(ada, "hotfix", "release/1.0", "a backport")
	for _, branch := range []string{"hotfix", "lower", "under-a-fork"} {
		p.merge(p.open(ada, branch, "main", branch), sdk.MergeStyleSquash)
	}

	job := p.job(ben.Token)
	want := map[string]string{"main": "protected", "release/1.0": "protected"}
	want["hotfix"] = "unproved-request"
	want["lower"] = "stacked"
	want["under-a-fork"] = "stacked"
	want["upper"] = "not-landed"
	p.is.Equal(holdsIn(p.sweep(job)), want)

	job.Git("config", "shepherd.forge", "gitea")
	for _, branch := range []string{"hotfix", "lower", "under-a-fork", "upper"} {
		want[branch] = "open-request"
	}
	p.is.Equal(holdsIn(p.sweep(job)), want)

	// Only the source can see that the backport was given up.
	p.close(backport)
	p.is.Equal(reapedIn(p.sweep(job)), []string{"hotfix"})

	p.Shepherd("undo", "--remote", "origin")
	p.is.Equal(len(p.branches()), len(want))
}

func TestTheSourceShowsABranchThatIsResetAfterEachSquash(t *testing.T) {
	needServer(t)
	p := newProject(t, "rounds")
	p.pushAll()
	for _, round := range []string{"one", "two", "three"} {
		p.Git("fetch", "-q")
		p.Git("switch", "-q", "-C", "next", "origin/main")
		p.Commit("round "+round, round, "done\n")
		p.Git("push", "-q", "--force", "origin", "next")
		p.merge(p.open(ada, "next", "main", round), sdk.MergeStyleSquash)
	}

	job := p.job(ben.Token)
	job.Git("config", "shepherd.forge", "gitea")
	p.is.Equal(holdsIn(p.sweep(job))["next"], "long-lived")
}

func TestRefusalsAreExplained(t *testing.T) {
	needServer(t)
	p := newProject(t, "refusals")
	for _, branch := range []string{"guarded", "spent"} {
		p.topic(branch, "main")
		p.Git("merge", "-q", "--squash", branch)
		p.Commit("squash " + branch)
	}
	p.pushAll()
	_, _, err := ada.API.Repositories.CreateBranchProtection(t.Context(), ada.Login, p.name,
		sdk.CreateBranchProtectionOption{RuleName: "guarded", EnablePush: true})
	p.is.NoErr(err)

	// A read-only token passes a dry run, but not doctor.
	reader := p.job(ben.ReadOnlyToken)
	reader.Git("config", "shepherd.forge", "gitea")
	p.is.Equal(reapedIn(p.sweep(reader, "--dry-run")), []string{"guarded", "spent"})
	doctor := reader.Try("doctor", "--remote", "origin")
	p.is.Equal(doctor.Code, 1)
	wantText(t, doctor.Stdout, "ok       requests: gitea lists 0 open requests", "problem  write:", "may write")
	wantRefusal(t, reader.Try("reap", "--remote", "origin", "--grace", "0"), "nothing was deleted")

	job := p.job(ben.Token)
	job.Git("config", "shepherd.forge", "gitea")
	expired := strings.Repeat("0123456789", 4)
	failed := job.With("GITEA_TOKEN="+expired).Try("reap", "--remote", "origin", "--grace", "0")
	wantRefusal(t, failed, "HTTP 401", "no branch was deleted")
	p.is.Equal(strings.Contains(failed.String(), expired), false)
	p.is.Equal(p.branches(), []string{"guarded", "main", "spent"})

	reap := p.sweep(job)
	p.is.Equal(reapedIn(reap), []string{"spent"})
	wantText(t, reap.Failed[0].Error, "branch guarded is protected from deletion", "shepherd.protect")
	p.is.Equal(strings.Contains(job.Sh("git cat-file --batch-all-objects --batch"), ben.Token), false)
}

func wantRefusal(t *testing.T, result testrepo.Result, texts ...string) {
	t.Helper()
	if result.Code != 2 {
		t.Errorf("want exit code 2: %s", result)
	}
	wantText(t, result.Stderr, texts...)
}
