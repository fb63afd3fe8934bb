package git

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestQuickStatusRefreshesACopyAndStillSeesEdits(t *testing.T) {
	is, r, repo := open(t)
	var content []string
	for i := range 60 {
		content = append(content, fmt.Sprint(i), "old")
	}
	r.Commit("many files", content...)
	r.Git("worktree", "add", "-q", "../tree")
	worktrees, err := repo.Worktrees(t.Context())
	is.NoErr(err)
	tree := worktrees[1]
	// An index that is no newer than its files is racy, as a new worktree's is.
	index := filepath.Join(tree.AdminDir, "index")
	past := time.Now().Add(-time.Hour)
	is.NoErr(os.Chtimes(index, past, past))
	changed := func() []string {
		status, err := repo.QuickStatus(t.Context(), tree, repo.SummarizeIndex(tree.AdminDir))
		is.NoErr(err)
		return status.Changed
	}

	r.At(tree.Path).Write("1", "new")
	is.Equal(changed(), []string{"1"})
	copies, err := filepath.Glob(repo.StateDir("cache", "index", "*", "*"))
	is.NoErr(err)
	is.Equal(len(copies), 1)
	info, err := os.Stat(index)
	is.NoErr(err)
	is.True(info.ModTime().Equal(past)) // the real index is left alone

	r.At(tree.Path).Write("2", "new")
	is.Equal(changed(), []string{"1", "2"})
	is.NoErr(os.WriteFile(copies[0], []byte("corrupt"), 0o644))
	is.Equal(changed(), []string{"1", "2"})
}

func TestEditedComparesAsGitDoes(t *testing.T) {
	is, r, repo := open(t)
	r.Commit("files", "same", "1\n", "edited", "1\n", "converted", "1\n", "absent", "1\n")
	r.Git("config", "core.autocrlf", "input")
	r.Write("edited", "2\n", "converted", "1\r\n")
	is.NoErr(os.Remove(r.Path("absent")))
	entries, err := repo.IndexEntries(t.Context(), r.Dir)
	is.NoErr(err)
	edited, err := repo.Edited(t.Context(), r.Dir, entries)
	is.NoErr(err)
	is.Equal(edited, []string{"edited"})
}
