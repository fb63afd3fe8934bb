package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// interceptFirstAdd runs a script in place of the first `git worktree add`. In it, $git is the real git.
func interceptFirstAdd(t *testing.T, script string) (happened func() bool) {
	t.Helper()
	is := is.New(t)
	realGit, err := exec.LookPath("git")
	is.NoErr(err)
	bin := t.TempDir()
	sign := filepath.Join(bin, "happened")
	wrapper := fmt.Sprintf(`#!/bin/sh
git='%s'
case "$*" in *" worktree add "*) if mkdir '%s' 2>/dev/null; then %s; exit; fi ;; esac
exec "$git" "$@"
`, realGit, sign, script)
	is.NoErr(os.WriteFile(filepath.Join(bin, "git"), []byte(wrapper), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() bool {
		_, err := os.Stat(sign)
		return err == nil
	}
}

// Git cannot be paused between two system calls, so a script plays what it does when gc wins each race.
func TestAddWorktreeRidesOutGC(t *testing.T) {
	const died = `: No such file or directory" >&2; exit 128`
	for moment, script := range map[string]string{
		"before the folder is made": `echo "fatal: could not create directory of '.git/worktrees/tree'` + died,
		"before it is locked":       `echo "fatal: could not open '.git/worktrees/tree/locked' for writing` + died,
		"after git has finished":    `"$git" "$@" && rm -r .git/worktrees/tree`,
		"and is half done":          `"$git" "$@" && rm .git/worktrees/tree/gitdir`,
	} {
		t.Run(moment, func(t *testing.T) {
			is := is.New(t)
			r := testrepo.New(t)
			r.Git("branch", "task")
			repo, err := Open(t.Context(), r.Dir)
			is.NoErr(err)
			happened := interceptFirstAdd(t, script)

			is.NoErr(repo.AddWorktree(t.Context(), filepath.Join(t.TempDir(), "tree"), "task", "aa00"))

			is.True(happened())
			worktrees, err := repo.Worktrees(t.Context())
			is.NoErr(err)
			is.Equal(len(worktrees), 2)
			is.Equal(worktrees[1].Branch, "task")
			is.Equal(worktrees[1].Session, "aa00")
		})
	}
}
