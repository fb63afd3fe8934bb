package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestTheBaseIsHeldUnderEverySpelling(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "", `on -c feat; line a 2 precious; on main`)
	for _, base := range []string{"heads/feat", "@{-1}", "feat~0", r.Tip("feat")} {
		is.Equal(holdCodes(standingOf(r, "feat", "--base", base).Holds), "protected")
	}
	wantRefusal(t, r.Try("start", "--base", "HEAD@{99}"), "not a branch or commit")
}

func TestASessionOnItsOwnBaseIsHeld(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "", `on -c feat; line a 2 precious; on main`)
	s, tree := startSession(r, "--base", "feat")
	play(tree, "", `on feat`)
	is.Equal(reapAsPlanned(r, everyFlag...), []string{"control"})
	is.Equal(holdCodes(standingOf(r, s.ID, everyFlag...).Holds), "upstream")
}

func TestLandedKnowsSessions(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "", `git branch rel; git tag v1`)
	empty, emptyTree := startSession(r)
	is.Equal(r.Try("landed", empty.ID).Code, 1)
	r.OnMain("news")
	emptyTree.Git("rebase", "-q", "main")
	is.Equal(r.Try("landed", empty.ID).Code, 1)
	is.True(testrepo.JSON[report.List](r, "list").Sessions[0].Empty)
	play(emptyTree, "", `line a 2 one; git push -q origin HEAD:main; git -C `+r.Dir+` pull -q`)
	r.Shepherd("landed", empty.ID)
	is.True(!testrepo.JSON[report.List](r, "list").Sessions[0].Empty)
	for _, base := range []string{"rel", "v1"} {
		s, tree := startSession(r, "--base", base)
		play(tree, "", `echo >on-`+base+`; commit; push`)
		play(r, s.Branch, `squash`)
		is.Equal(r.Try("landed", s.ID).Code, 1)
		is.Equal(standingOf(r, s.ID).Verdict, "not-landed")
		r.Shepherd("landed", s.ID, "--base", "main")
	}
}

func TestWhatHasNoLastingProofNeverExpires(t *testing.T) {
	for name, test := range map[string]struct{ script, flags string }{
		"a detached HEAD that was only pushed": {`git worktree add -q --detach ../tree x; git branch -qD x; git shepherd adopt --all`, ""},
		"proved against its own remote branch": {`git shepherd reap --include-pushed`, "--base origin/x"},
		"in a base that is only a commit":      {`git shepherd reap --base "$(git commit-tree -p x -m later x:)"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newProject(t)
			tip := play(r, "x", `work; git rev-parse HEAD; on main`)
			play(r, "x", test.script+`; git config shepherd.keep 0; for _ in 1 2; do git shepherd reap --grace 0 `+test.flags+`; done; drop; `+collectGarbage)
			is.New(t).True(len(testrepo.JSON[report.Trash](r, "trash").Runs) > 0 && r.Tip("x") == "")
			r.Git("cat-file", "-e", tip)
		})
	}
}

func TestFindingTheBase(t *testing.T) {
	for name, test := range map[string]struct{ script, base string }{
		"no remote":              {`git remote remove origin`, "main"},
		"a remote of other name": {`git remote rename origin forge`, "forge/main"},
		"origin/HEAD missing":    {`git remote set-head origin -d`, "origin/main"},
		"origin/HEAD stale":      {`git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/master`, "origin/main"},
		"a fork":                 {`git remote add upstream "$(git remote get-url origin)"; git fetch -q upstream; git update-ref refs/remotes/origin/main main~`, "upstream/main"},
		"a fork that went apart": {`git remote add upstream "$(git remote get-url origin)"; git fetch -q upstream; line a 2 own; push`, "origin/main"},
		"a setting":              {`git branch next; git config shepherd.base next`, "next"},
		"main or master":         {`git remote set-head origin -d; git push -q origin main~:refs/heads/master`, ""},
		"no usual name":          {`git remote set-head origin -d; git push -q origin main:edge; git update-ref -d refs/remotes/origin/main`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			play(r, "", test.script)
			if test.base != "" {
				is.Equal(testrepo.JSON[report.List](r, "list").Base, test.base)
				return
			}
			result := r.Try("reap")
			is.Equal(result.Code, 2)
			is.True(strings.Contains(result.Stderr, "--base"))
		})
	}
}
