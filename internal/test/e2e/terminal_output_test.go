package e2e

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// onTerminal returns every byte that a command sends to a terminal.
func onTerminal(t *testing.T, r *testrepo.Repo, columns uint16, args ...string) string {
	t.Helper()
	cmd := r.With("TERM=xterm").Command(testrepo.Binary(t), args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: columns})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	out, _ := io.ReadAll(terminal) // it ends with an error when the command does
	_ = cmd.Wait()
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func TestListFitsAndFolds(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Branch("done", "a", "a\n")
	base := r.Squash("done")
	var history testrepo.History
	for i := range 40 {
		history.Commit(fmt.Sprintf("日本語/%s%d", strings.Repeat("long-", i), i), base, "f", fmt.Sprint(i))
	}
	history.Import(r)

	screen := onTerminal(t, r, 60, "list", "--states")
	wantText(t, screen, "\x1b[33m")
	for line := range strings.Lines(screen) {
		is.True(ansi.StringWidth(line) <= 60)
	}
	wantNoText(t, onTerminal(t, r.With("NO_COLOR=1"), 60, "list", "--states"), "\x1b[3")

	piped := r.Shepherd("list", "--history")
	wantNoText(t, piped, "\x1b")
	wantText(t, piped, "31 more (--full shows them)")
	const summary = "0 live, 0 in grace, 41 held, 1 reapable. Base: origin/main.\nNext: git shepherd reap --history"
	is.Equal(piped[len(piped)-len(summary):], summary)
	is.Equal(strings.Count(r.Shepherd("list", "--full"), "日本語"), 40)
	is.Equal(len(testrepo.JSON[report.List](r, "list").Branches), 42)
}

func TestSlowWorkShowsProgress(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	r.Branch("done", "a", "a\n")
	r.Squash("done")
	slow := r.WithGitShim(`case "$*" in *diff-tree*) sleep 1.5;; esac`)
	wantText(t, onTerminal(t, slow, 80, "list"), "checking 2 tips…")
}

func TestPathsAndJSONSendNoEscapesToATerminal(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t)
	r.Git("config", "shepherd.worktreeRoot", "../odd\x1b[5m\u009b")
	startTask(r, "task")
	for _, args := range []string{"switch task", "path task", "path task --json"} {
		c := openConsole(t, r, 200, 24, testrepo.Binary(t), strings.Fields(args)...).shows(`[5m\u009b`)
		wantNoText(t, c.sent(), "\x1b[5m", "\u009b")
	}
}

func TestInitAsksAPerson(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)
	c := openConsole(t, r, 200, 24, "git", "shepherd", "init")
	c.shows("Adopt them").press("n\r")
	c.shows("take such work from now on?").press("\r")
	is.Equal(c.exitCode(), 0)
	is.Equal(len(testrepo.JSON[report.List](r, "list").Unadopted), 1)
	is.Equal(r.Git("config", "shepherd.history"), "true")
}
