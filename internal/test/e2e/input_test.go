package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func wantRefusal(t *testing.T, result testrepo.Result, mention string) {
	t.Helper()
	if result.Code != 2 || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, mention) {
		t.Errorf("want exit 2 and one line that mentions %q, got %s", mention, result)
	}
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	r := newProject(t)
	refs := r.Git("for-each-ref")
	for line, mention := range map[string]string{
		"raep":                  "did you mean reap",
		"reap --dryrun":         "did you mean --dry-run",
		"reap control -x":       "no flag -x",
		"reap --base --dry-run": "needs a value",
		"reap --grace=":         "needs a value",
		"reap --grace soon":     `"soon" is not a length of time`,
		"reap --grace=-1h":      "not a length of time",
		"reap --base nowhere":   `"nowhere"`,
		"reap --protect [":      "not a valid pattern",
		"reap --remote nowhere": "origin",
		"reap control nothing":  `"nothing"`,
		"reap ":                 "empty",
		"landed nothing":        `"nothing"`,
		"why nothing":           `"nothing"`,
		"release zz99":          `"zz99"`,
		"release":               "no session's worktree",
		"undo 1999":             `"1999"`,
		"trash --forget 1999":   `"1999"`,
		"start one two":         `"two"`,
		"start --pid many":      "many",
		"hooks":                 "install",
		"trash extra":           `"extra"`,
	} {
		wantRefusal(t, r.Try(strings.Split(line, " ")...), mention)
	}
	for _, key := range []string{"shepherd.grace", "shepherd.keep", "shepherd.history", "shepherd.base"} {
		wantRefusal(t, r.With("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0="+key, "GIT_CONFIG_VALUE_0=maybe").Try("reap"), key)
	}
	wantRefusal(t, r.With("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=shepherd.sync", "GIT_CONFIG_VALUE_0=orign").Try("sync"), "orign")
	wantRefusal(t, r.With("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=shepherd.prefix", "GIT_CONFIG_VALUE_0=control/").Try("start"), "control is in the way")
	wantRefusal(t, r.At(testrepo.TempDir(t)).Try("reap"), "not in a git repository")
	wantRefusal(t, testrepo.Init(t).Try("start"), "no commits")
	wantRefusal(t, withGitShim(r, `[ "$1" != version ] || { echo git version 2.38.1; exit; }`).Try("reap"), "2.39")
	wantRefusal(t, r.With("PATH=/nowhere").Try("reap"), "git is not on PATH")
	is.New(t).Equal(r.Git("for-each-ref"), refs)
}

func TestFlagsGoAnywhere(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	for _, line := range []string{"reap control --dry-run", "--dry-run reap control", "--base main reap -n -- control"} {
		is.True(strings.Contains(r.Shepherd(strings.Fields(line)...), "Would reap 1"))
	}
	is.True(strings.Contains(r.Shepherd("reap", "control", "-h"), "Example:"))
	is.True(r.Tip("control") != "")
}

// asNobody gives a command no rights beyond what the files' modes allow.
func asNobody(t *testing.T, r *testrepo.Repo, args ...string) testrepo.Result {
	t.Helper()
	cmd := r.With("GIT_CONFIG_GLOBAL="+r.Path("../safe")).Command(testrepo.Binary(t), args...)
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	return testrepo.Run(t, cmd)
}

func TestReadOnlyRepository(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := spentSession(r, "task")
	r.Sh(`printf '[safe]\ndirectory = *\n' >../safe; chmod -R a+rX,a-w ..`)
	t.Cleanup(func() { r.Sh(`chmod -R u+w ..`) })
	files := testrepo.Snapshot(t, r.Path(".."))
	for _, line := range []string{"list", "landed control", "why " + s.ID, "reap --dry-run", "trash"} {
		is.Equal(asNobody(t, r, strings.Fields(line)...).Code, 0)
	}
	is.True(strings.Contains(asNobody(t, r, "reap", "-n").Stdout, "Would reap 2"))
	for _, command := range []string{"reap", "start", "undo"} {
		wantRefusal(t, asNobody(t, r, command), "writable")
	}
	is.Equal(testrepo.Snapshot(t, r.Path("..")), files)
}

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
	is, r := is.New(t), newProject(t)
	var history testrepo.History
	for i := range 40 {
		history.Commit(fmt.Sprintf("日本語/%s%d", strings.Repeat("long-", i), i), r.Tip("main"), "f", fmt.Sprint(i))
	}
	history.Import(r)

	screen := onTerminal(t, r, 60, "list")
	is.True(strings.Contains(screen, "\x1b[33m"))
	for line := range strings.Lines(screen) {
		is.True(ansi.StringWidth(line) <= 60)
	}
	is.True(!strings.Contains(onTerminal(t, r.With("NO_COLOR=1"), 60, "list"), "\x1b[3"))

	piped := r.Shepherd("list", "--history")
	is.True(!strings.Contains(piped, "\x1b") && strings.Contains(piped, "31 more (--full shows them)"))
	is.True(strings.HasSuffix(piped, "0 live, 0 in grace, 41 held, 1 reapable. Base: origin/main.\nNext: git shepherd reap --history"))
	is.Equal(strings.Count(r.Shepherd("list", "--full"), "日本語"), 40)
	is.Equal(len(testrepo.JSON[report.List](r, "list").Branches), 42)
}

func TestSlowWorkShowsProgress(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	slow := withGitShim(r, `case "$*" in *diff-tree*) sleep 1.5;; esac`)
	is.True(strings.Contains(onTerminal(t, slow, 80, "list"), "checking 2 tips…"))
}

func TestListMeasuresDiskUse(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	_, tree := startSession(r)
	tree.Write("node_modules/big", strings.Repeat("x", 3<<20))
	is.True(strings.Contains(r.Shepherd("list", "--size"), "3.0 MiB"))
	is.True(*testrepo.JSON[report.List](r, "list", "--size").Sessions[0].Size > 3<<20)
}
