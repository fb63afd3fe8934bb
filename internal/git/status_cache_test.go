package git

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// racyWorktree is a worktree whose index is no newer than its files, as a new worktree's is.
type racyWorktree struct {
	*testrepo.Repo
	is      *is.I
	repo    *Repo
	tree    Worktree
	written time.Time
}

func newRacyWorktree(t *testing.T) racyWorktree {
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
	past := time.Now().Add(-time.Hour)
	is.NoErr(os.Chtimes(filepath.Join(tree.AdminDir, "index"), past, past))
	return racyWorktree{Repo: r.At(tree.Path), is: is, repo: repo, tree: tree, written: past}
}

func (w racyWorktree) changed(t *testing.T) []string {
	status, err := w.repo.QuickStatus(t.Context(), w.tree, w.repo.SummarizeIndex(w.tree.AdminDir))
	if err != nil {
		t.Error(err)
	}
	return status.Changed
}

func (w racyWorktree) onlyCopy() string {
	copies, err := filepath.Glob(w.repo.StateDir("cache", "index", "*", "*"))
	w.is.NoErr(err)
	w.is.Equal(len(copies), 1)
	return copies[0]
}

func TestQuickStatusRefreshesACopyAndStillSeesEdits(t *testing.T) {
	w := newRacyWorktree(t)
	w.Write("1", "new")
	w.is.Equal(w.changed(t), []string{"1"})
	w.onlyCopy()
	info, err := os.Stat(filepath.Join(w.tree.AdminDir, "index"))
	w.is.NoErr(err)
	w.is.True(info.ModTime().Equal(w.written)) // the real index is left alone

	w.Write("2", "new")
	w.is.Equal(w.changed(t), []string{"1", "2"})
}

func TestQuickStatusIgnoresADamagedCopy(t *testing.T) {
	const firstID, firstFlags = 12 + 40, 12 + 60
	flip := func(offset int) func(racyWorktree, string) {
		return func(w racyWorktree, path string) {
			data, err := os.ReadFile(path)
			w.is.NoErr(err)
			data[offset] ^= 0x80
			w.is.NoErr(os.WriteFile(path, data, 0o644))
		}
	}
	empty := func(w racyWorktree, path string) { w.Sh("git read-tree --empty --index-output=" + path) }
	for name, damage := range map[string]func(racyWorktree, string){
		"junk":                    func(w racyWorktree, path string) { w.Sh("echo junk >" + path) },
		"with no entries":         empty,
		"another file's ID":       flip(firstID + 64),
		"a flag that hides edits": flip(firstFlags),
	} {
		t.Run(name, func(t *testing.T) {
			w := newRacyWorktree(t)
			w.changed(t)
			damage(w, w.onlyCopy())
			w.Write("0", "new")
			w.is.Equal(w.changed(t), []string{"0"})
		})
	}
}

func TestQuickStatusServesSeveralCallersAtOnce(t *testing.T) {
	w := newRacyWorktree(t)
	for range 10 {
		w.is.NoErr(os.RemoveAll(w.repo.StateDir("cache")))
		var callers sync.WaitGroup
		for range 4 {
			callers.Go(func() {
				if changed := w.changed(t); len(changed) > 0 {
					t.Errorf("%d files of a clean worktree passed for changed", len(changed))
				}
			})
		}
		callers.Wait()
	}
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
