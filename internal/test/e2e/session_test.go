package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func editLease(r *testrepo.Repo, id, field, value string) {
	r.T.Helper()
	rewriteLease(r, "refs/shepherd/sessions/"+id, func(record string) string {
		return regexp.MustCompile(`(?m)^`+field+`: [^,\n]*`).ReplaceAllLiteralString(record, field+": "+value)
	})
}

func TestSessionStates(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	pid, stop := sleeper(t, r)
	s, tree := startSession(r, "Fix the Löwen café!", "--pid", fmt.Sprint(pid))
	is.True(regexp.MustCompile(`^[a-z]{2}\d\d$`).MatchString(s.ID))
	is.Equal(s.Branch, "shepherd/"+s.ID+"-fix-the-loewen-cafe")
	is.Equal(s.Worktree, r.Dir+".worktrees/"+s.ID+"-fix-the-loewen-cafe")

	is.Equal(standingOf(r, s.ID, everyFlag...).State, "live")
	stop()
	is.Equal(standingOf(r, s.ID).State, "grace")
	is.Equal(standingOf(r, s.ID, "--grace", "0").State, "reapable")
	listed := testrepo.JSON[report.List](r, "list").Sessions[0]
	is.True(listed.Empty && !listed.Released && listed.Verdict != "landed")

	is.True(testrepo.JSON[report.Changes](tree, "release").Sessions[0].Changed)
	notes := r.Git("rev-parse", "refs/notes/shepherd/released")
	is.True(!testrepo.JSON[report.Changes](r.With("GIT_SHEPHERD_SESSION="+s.ID), "release").Sessions[0].Changed)
	is.Equal(r.Git("rev-parse", "refs/notes/shepherd/released"), notes)
	is.True(strings.Contains(r.Git("notes", "--ref=shepherd/released", "show", "refs/shepherd/sessions/"+s.ID), `"version": 1`))
	is.Equal(standingOf(r, s.ID).State, "reapable")

	r.Shepherd("resume", s.Name)
	is.Equal(standingOf(r, s.ID).State, "grace") // a lease taken again is not released

	tree.Commit("work", "f", "f")
	r.Shepherd("release", s.Branch)
	held := standingOf(r, s.ID, everyFlag...)
	is.Equal(held.State, "held")
	is.Equal(held.Unpushed, 1)
	play(tree, "", "push")
	is.Equal(reapAsPlanned(r), []string{"control", s.Branch})
}

func TestLeaseHazards(t *testing.T) {
	future := `"` + time.Now().AddDate(1, 0, 0).UTC().Format(time.RFC3339) + `"`
	for name, test := range map[string]struct{ field, value, state, stateWithoutGrace string }{
		"its pid was reused":       {`    "start"`, `"1"`, "grace", "reapable"},
		"the machine restarted":    {`    "boot"`, `"other"`, "grace", "reapable"},
		"in another pid namespace": {`    "pid_namespace"`, `"pid:[1]"`, "live", "reapable"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			s, _ := startSession(r, "--pid", fmt.Sprint(os.Getpid()))
			editLease(r, s.ID, test.field, test.value)
			is.Equal(standingOf(r, s.ID).State, test.state)
			is.Equal(standingOf(r, s.ID, "--grace=0").State, test.stateWithoutGrace)
		})
	}
	t.Run("a time in the future", func(t *testing.T) {
		t.Parallel()
		r := newProject(t)
		s, _ := startSession(r)
		editLease(r, s.ID, `  "renewed"`, future)
		is.New(t).Equal(standingOf(r, s.ID, "--grace=0").State, "grace")
	})
	t.Run("the grace runs from the last commit too", func(t *testing.T) {
		t.Parallel()
		is, r := is.New(t), newProject(t)
		s, _ := startSession(r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z"))
		editLease(r, s.ID, `  "renewed"`, `"2020-01-01T00:00:00Z"`)
		is.Equal(standingOf(r, s.ID).State, "reapable")
		play(r.At(s.Worktree), "", `line a 2 one; push`)
		is.Equal(standingOf(r, s.ID).State, "grace")
	})
}

func TestReapRenewsLiveLeasesHourly(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := startSession(r, "--pid", fmt.Sprint(os.Getpid()))
	editLease(r, s.ID, `  "renewed"`, `"2020-01-01T00:00:00Z"`)
	reapAsPlanned(r)
	reapAsPlanned(r)
	is.Equal(r.Git("log", "--format=%s", "refs/shepherd/sessions/"+s.ID), "renew "+s.ID+"\nedit\nstart "+s.ID)
}

func TestUnreadableRecords(t *testing.T) {
	for name, test := range map[string]struct{ record, complaint string }{
		"corrupt": {"{", "not valid JSON"},
		"newer":   {`{"version": 99, "shape": []}`, "version 99"},
		"huge":    {`{"version": 1, "name": "` + strings.Repeat("x", 1<<20) + `"}`, "limit"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			r.Git("config", "shepherd.prefix", "")
			s, _ := spentSession(r, "task")
			r.Git("worktree", "remove", s.Worktree)
			rewriteLease(r, "refs/shepherd/sessions/"+s.ID, func(string) string { return test.record })
			other, _ := spentSession(r, "other")

			is.Equal(len(reapAsPlanned(r, everyFlag...)), 2)
			is.True(r.Tip(s.Branch) != "" && r.Tip(other.Branch) == "")
			is.True(strings.Contains(standingOf(r, s.ID).Holds[0].Detail, test.complaint))
			is.Equal(r.Try("release", s.ID).Code, 2)
			is.Equal(r.Try("discard", s.ID).Code, 1)
			is.Equal(r.Try("doctor").Code, 1)
		})
	}
}

func TestStartRunsACommand(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	cmd := r.Command(testrepo.Binary(t), "start", "ok", "--", "sh", "-c", `cat; echo "$1" $GIT_SHEPHERD_SESSION "$(git branch --show-current)"; cd /; git -C "$OLDPWD" shepherd why`, "sh", "--json")
	cmd.Stdin = strings.NewReader("input ")
	result := testrepo.Run(t, cmd)
	s := testrepo.JSON[report.List](r, "list").Sessions[0]
	is.True(strings.HasPrefix(result.Stdout, "input --json "+s.ID+" "+s.Branch+"\n"+s.ID+" ok: live"))
	is.True(result.Code == 0 && s.Released)

	is.Equal(r.Try("resume", "ok", "--", "sh", "-c", "exit 7").Code, 7)
	is.Equal(standingOf(r, s.ID).State, "grace")                                                          // a failure releases nothing
	is.Equal(r.Try("resume", "ok", "--", "sh", "-c", `cd /; ! git -C "$OLDPWD" shepherd resume`).Code, 0) // one holder at a time
}

func TestSignalsReachTheCommand(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		ready := r.Path(fmt.Sprint("../ready", int(signal)))
		cmd := r.Command(testrepo.Binary(t), "start", "--", "sh", "-c", `touch "$0"; exec sleep 600`, ready)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		is.NoErr(cmd.Start())
		testrepo.Eventually(t, "the command runs", func() bool { return exists(ready) })
		is.NoErr(cmd.Process.Signal(signal))
		_ = cmd.Wait()
		is.Equal(cmd.ProcessState.ExitCode(), 128+int(signal))
	}
}

func TestCommandHasTheTerminal(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	cmd := r.Command(testrepo.Binary(t), "start", "--", "sh", "-c",
		`test -t 0 -a -t 1 || exit 9; trap 'echo >>"$0/interrupts"' INT; touch "$0/ready"; until [ "$line" = end ]; do read line; done`, r.Dir)
	terminal, err := pty.Start(cmd)
	is.NoErr(err)
	defer terminal.Close()
	testrepo.Eventually(t, "the command runs", func() bool { return exists(r.Path("ready")) })
	_, _ = terminal.WriteString("\x03")
	testrepo.Eventually(t, "Ctrl-C arrives", func() bool { return r.Read("interrupts") != "" })
	_, _ = terminal.WriteString("end\n")
	is.NoErr(cmd.Wait())
	is.Equal(r.Read("interrupts"), "\n")
}

func TestStartOptions(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	lower, tree := startSession(r, "same")
	tip := tree.Commit("work", "f", "f")
	upper, _ := startSession(r, "same", "--from", lower.ID)
	is.Equal(upper.Name, "same-2")
	is.Equal(r.Tip(upper.Branch), tip)

	taken, _ := startSession(r, "--branch", "control")
	is.Equal(taken.Branch, "control")
	is.Equal(r.Try("start", "--branch", "control").Code, 2)

	newer := r.Clone().OnMain("elsewhere", "g", "g")
	fetched, _ := startSession(r, "--fetch")
	is.Equal(r.Tip(fetched.Branch), newer)

	play(r, "next", `git branch next`)
	pinned, tree := startSession(r, "--base", "next")
	play(tree, "", `line a 2 one; push`)
	is.Equal(holdCodes(standingOf(r, "next").Holds), "grace upstream")
	play(r, pinned.Branch, `on next; git merge -q --squash $x; commit; drop; on main`)
	is.Equal(standingOf(r, pinned.ID).Verdict, "landed")
}

func TestStartIsAllOrNothing(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		args   []string
	}{
		"a failing checkout hook": {`mkdir -p .git/hooks; printf '#!/bin/sh\nexit 1\n' >.git/hooks/post-checkout; chmod +x .git/hooks/*`, nil},
		"a root that is a file":   {`touch ../repo.worktrees`, nil},
		"a branch in the way":     {`git branch shepherd`, nil},
		"a missing script":        {``, []string{"--", "./missing"}},
		"a missing command":       {``, []string{"--", "no-such-command"}},
		"a dead pid":              {``, []string{"--pid", "4194999"}},
		"an unknown start":        {``, []string{"--from", "nowhere"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			r.Sh(test.script)
			const state = `git for-each-ref; git worktree list; ls ..; ls .git/shepherd/local 2>/dev/null || :`
			before := r.Sh(state)
			is.Equal(r.Try(append([]string{"start"}, test.args...)...).Code, 2)
			is.Equal(r.Sh(state), before)
		})
	}
}

func TestLedgerWritesNeedNothingOfTheUser(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Sh(`git config commit.gpgSign true; git config gpg.program false; git config user.useConfigOnly true
		mkdir -p .git/hooks; printf '#!/bin/sh\n! grep -q refs/.*shepherd/\\(sessions\\|released\\|trash\\)\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`)
	r = r.With("GIT_CONFIG_GLOBAL=" + os.DevNull)
	s, _ := startSession(r)
	r.Shepherd("release", s.ID)
	is.Equal(reapAsPlanned(r), []string{"control", s.Branch})
}

func TestRepositoryFormats(t *testing.T) {
	for name, flags := range map[string][]string{"sha256": {"--object-format=sha256"}, "reftable": {"--ref-format=reftable"}, "bare": nil} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), testrepo.New(t)
			if r.TryGit(append([]string{"init", "-q", "../probe"}, flags...)...).Code != 0 {
				r = r.With("PATH=" + testrepo.NewerGit(t) + string(os.PathListSeparator) + os.Getenv("PATH"))
			}
			r.Sh(`git init -q --bare ` + strings.Join(flags, " ") + ` ../forge; git init -q ` + strings.Join(flags, " ") + ` ../work`)
			r = r.At(r.Path("../work"))
			play(r, "", `git remote add origin ../forge; git remote set-url origin "$PWD/../forge"; seq 30 >a; echo .env >.gitignore; commit; push`)
			home := r
			if name == "bare" {
				r.Sh(`git clone -q --bare ../forge ../home.git; cd ../home.git; git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'; git fetch -q`)
				home = r.At(r.Path("../home.git"))
			}
			s, tree := startSession(home, "task")
			play(tree, "", `line a 2 one; push; echo secret >.env`)
			play(r, s.Branch, `git fetch -q; git branch $x origin/$x 2>/dev/null || :; line a 20 other; squash`)
			home.Sh(`git fetch -qp`)
			home.Shepherd("release", s.ID)
			home.Shepherd("sync")
			is.Equal(standingOf(home, s.ID).Verdict, "landed")
			is.Equal(testrepo.JSON[report.Reap](home, "reap").Reaped[0].Session, s.ID)
			home.Sh(`git gc -q --prune=now`)
			home.Shepherd("undo")
			is.Equal(tree.Sh(`git status --porcelain; cat .env; git fsck --strict --no-dangling`), "secret")
			tree.Sh(`git revert --no-commit HEAD`)
			is.Equal(holdCodes(standingOf(home, s.ID).Holds), "operation changes restored")
		})
	}
}
