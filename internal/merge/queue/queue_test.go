package queue

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func TestSixteenMergesAtOnceAllLand(t *testing.T) {
	const sessions = 16
	is := is.New(t)
	r := testrepo.New(t)
	before := r.Tip("main")
	checked := testrepo.TempDir(t) + "/checked"
	r.Git("config", "shepherd.check", "git rev-parse HEAD >>"+checked)
	for i := range sessions {
		name := fmt.Sprint("task", i)
		started := testrepo.JSON[report.Session](r, "start", name)
		r.At(started.Worktree).Commit(name, name, "done\n")
	}

	results := make([]testrepo.Result, sessions)
	var merges sync.WaitGroup
	for i := range sessions {
		merges.Go(func() { results[i] = r.Try("merge", fmt.Sprint("task", i)) })
	}
	merges.Wait()

	for i, result := range results {
		if result.Code != 0 {
			t.Fatal(result)
		}
		is.Equal(r.Read(fmt.Sprint("task", i)), "done\n")
	}
	commits := r.Git("rev-list", "--reverse", before+"..main")
	is.Equal(len(strings.Fields(commits)), sessions)
	log, err := os.ReadFile(checked)
	is.NoErr(err)
	is.Equal(string(log), commits+"\n") // each commit of the base was checked, once, and nothing else was
	is.Equal(r.Git("status", "--porcelain"), "")
	is.Equal(r.Git("branch", "--format=%(refname:short)"), "main")
}

func TestTheSquashedMessageComesFromTheCommits(t *testing.T) {
	is := is.New(t)
	commits := []git.Message{
		{Subject: "Add search", Body: "It was slow.", Author: "A", Email: "a@example.invalid"},
		{Subject: "fixup! Add search", Author: "A", Email: "a@example.invalid"},
		{Subject: "Merge branch 'main'", Parents: []string{"one", "two"}, Author: "C", Email: "c@example.invalid"},
		{Subject: "Test it", Author: "B", Email: "b@example.invalid"},
	}
	is.Equal(squashed(commits, ""), git.NewCommit{
		Message: "Add search\n\nIt was slow.\n\n* Test it\n\nCo-authored-by: B <b@example.invalid>\n",
		Author:  "A",
		Email:   "a@example.invalid",
	})
	is.Equal(squashed(commits, "#12 in my words").Message, "#12 in my words\n")
}

func TestFilesInTheWay(t *testing.T) {
	dir := testrepo.TempDir(t)
	written := []string{"edited", "file/now/a/folder", "folder", "build/absent", "submodule"}
	status := git.Status{
		Changed:           []string{"edited", "elsewhere", "submodule"},
		ChangedSubmodules: []string{"submodule"},
		Untracked:         []string{"file", "folder/inside"},
		Ignored:           []string{"build/"},
	}
	is.New(t).Equal(filesInTheWay(dir, written, status), []string{"edited", "file/now/a/folder", "folder/inside"})
}
