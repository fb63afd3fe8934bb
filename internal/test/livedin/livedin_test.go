package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// project has four squashed requests of two commits each, and one that is still open.
func project(t *testing.T) string {
	r := testrepo.New(t)
	for number := 1; number <= 5; number++ {
		name := fmt.Sprint("request-", number)
		r.Git("switch", "--quiet", "--create", name, "main")
		r.Commit("Begin "+name, name, "one\n")
		r.Commit("Finish "+name, name, "one\ntwo\n")
		r.Git("update-ref", fmt.Sprintf("refs/pull/%d/head", number), "HEAD")
		r.Git("switch", "--quiet", "main")
		if number < 5 {
			r.Git("merge", "--quiet", "--squash", name)
			r.Git("commit", "--quiet", "--message", fmt.Sprintf("Add it (#%d)", number))
		}
	}
	return r.Dir
}

func wantLines(t *testing.T, printed string, wanted ...string) {
	t.Helper()
	for _, line := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), line) {
			t.Errorf("%q is missing from:\n%s", line, printed)
		}
	}
}

func TestCleanFreesEveryMergedBranch(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	is.New(t).NoErr(run(options{source: project(t), program: testrepo.Binary(t), requests: 10}, &out))
	wantLines(t, out.String(), "freed: 4 of 4", "behind: 1 of 1", "worktree: 1 of 1", "Traps removed: 0 of 1")
}

func TestACarelessToolIsCaught(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	err := run(options{source: project(t), peer: "git branch -D trap-4 pr-3", requests: 10}, &out)
	is.New(t).True(errors.Is(err, errWrong))
	wantLines(t, out.String(), "freed: 1 of 4", "Traps removed: 1 of 1", "Missed: 3")
}
