package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// livedIn has one branch that has landed, one that has changed since, and another tool's worktree.
func livedIn(t *testing.T) *testrepo.Repo {
	r := testrepo.New(t)
	r.Branch("done", "a", "a\n")
	r.Squash("done")
	r.Branch("older", "b", "b\n")
	r.Squash("older")
	r.OnMain("again", "b", "c\n")
	r.Git("worktree", "add", "-qb", "theirs", "../theirs")
	return r
}

// task is a session, and its worktree to run commands in.
type task struct {
	*testrepo.Repo
	id, branch string
}

func startTask(r *testrepo.Repo, args ...string) task {
	r.T.Helper()
	s := testrepo.JSON[report.Session](r, append([]string{"start"}, args...)...)
	return task{Repo: r.At(s.Worktree), id: s.ID, branch: s.Branch}
}

// endProcess ends a process that the test started, which may have ended already.
func endProcess(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// wantRefusal checks for exit code 2, no result, and one line that names the cause.
func wantRefusal(t *testing.T, result testrepo.Result, mention string) {
	t.Helper()
	oneLine := result.Stdout == "" && strings.Count(result.Stderr, "\n") == 1
	if result.Code != 2 || !oneLine || !strings.Contains(result.Stderr, mention) {
		t.Errorf("want exit 2 and one line that mentions %q, got %s", mention, result)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

func wantNoText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("want no %q in:\n%q", part, text)
		}
	}
}
