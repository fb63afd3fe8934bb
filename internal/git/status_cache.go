package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// QuickStatus is Status for a linked worktree that is looked at again and again.
//
// A new worktree's files are as old as its index, so git cannot trust their times,
// and reads them all. A plain `git status` ends that by rewriting the index, but
// its lock could fail an agent's git. So a copy of the index is refreshed in our
// cache, and serves until the real index changes.
func (r *Repo) QuickStatus(ctx context.Context, w Worktree, index IndexSummary) (Status, error) {
	const worthACopy = 50 // files; fewer are read faster than a git starts
	refreshHelps := index.racy >= worthACopy && time.Now().Unix() > index.written.Unix()
	if !refreshHelps {
		return r.Status(ctx, w.Path)
	}
	copied := r.StateDir("cache", "index", filepath.Base(w.AdminDir), fmt.Sprintf("%x", sha256.Sum256(index.data)))
	if !files.Exists(copied) {
		if err := r.refreshCopy(ctx, w, index, copied); err != nil {
			return r.Status(ctx, w.Path)
		}
	}
	status, err := r.status(ctx, w.Path, "GIT_INDEX_FILE="+copied)
	// Git takes a missing index for an empty one.
	if err != nil || !files.Exists(copied) {
		_ = os.Remove(copied) // the next call makes another
		return r.Status(ctx, w.Path)
	}
	return status, nil
}

func (r *Repo) refreshCopy(ctx context.Context, w Worktree, index IndexSummary, copied string) error {
	r.pruneIndexCopies(filepath.Base(w.AdminDir))
	draft := fmt.Sprintf("%s.%d", copied, os.Getpid())
	defer os.Remove(draft)
	if err := files.Write(draft, index.data, 0o644); err != nil {
		return err
	}
	// With a later time, git would trust the very entries that it must read.
	if err := os.Chtimes(draft, index.written, index.written); err != nil {
		return err
	}
	refresh := r.Git("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh", "--force-write-index")
	refresh.Config(strictStat...).Config("core.splitIndex=false")
	if err := refresh.In(w.Path).Env("GIT_INDEX_FILE=" + draft).Run(ctx); err != nil {
		return err
	}
	return os.Rename(draft, copied)
}

// pruneIndexCopies drops the copies of one worktree, and of those that are gone.
func (r *Repo) pruneIndexCopies(outdated string) {
	worktrees, _ := os.ReadDir(r.StateDir("cache", "index"))
	for _, entry := range worktrees {
		if entry.Name() == outdated || !files.Exists(filepath.Join(r.CommonDir, "worktrees", entry.Name())) {
			_ = os.RemoveAll(r.StateDir("cache", "index", entry.Name())) // it is only a cache
		}
	}
}
