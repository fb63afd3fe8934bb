package git

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// QuickStatus is Status for a linked worktree that is shown again and again. Nothing may be removed on its word.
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
	if !r.isWholeCopy(copied, index) {
		if err := r.refreshCopy(ctx, w, index, copied); err != nil {
			return r.Status(ctx, w.Path)
		}
	}
	status, err := r.status(ctx, w.Path, "GIT_INDEX_FILE="+copied)
	// Another command may have pruned the copy, and git takes a missing index for an empty one.
	if err != nil || !files.Exists(copied) {
		return r.Status(ctx, w.Path)
	}
	return status, nil
}

// isWholeCopy reports that a file has as many entries as the index, and passes its own
// checksum, which git does not test. The header and the trailer are those of gitformat-index(5).
func (r *Repo) isWholeCopy(path string, index IndexSummary) bool {
	const countStart, countEnd = 8, 12
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := os.ReadFile(path)
	sum := r.newHash()
	trailer := len(data) - sum.Size()
	if err != nil || trailer < countEnd {
		return false
	}
	sum.Write(data[:trailer])
	sameCount := bytes.Equal(data[countStart:countEnd], index.data[countStart:countEnd])
	//safety:true a damaged copy of an index is ignored
	whole := sameCount && bytes.Equal(sum.Sum(nil), data[trailer:])
	return whole
}

// draftPrefix starts the name of a copy while it is being refreshed.
const draftPrefix = "draft-"

func (r *Repo) refreshCopy(ctx context.Context, w Worktree, index IndexSummary, copied string) error {
	r.pruneIndexCopies(copied)
	draft := filepath.Join(filepath.Dir(copied), draftPrefix+rand.Text())
	defer os.Remove(draft)
	if err := files.Write(draft, index.data, 0o644); err != nil {
		return err
	}
	// With a later time, git would trust the very entries that it must read.
	if err := os.Chtimes(draft, index.written, index.written); err != nil {
		return err
	}
	refresh := r.Git("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh", "--force-write-index")
	refresh.Config(strictStat...).Config("core.splitIndex=false", "index.skipHash=false")
	if err := refresh.In(w.Path).Env("GIT_INDEX_FILE=" + draft).Run(ctx); err != nil {
		return err
	}
	// If someone deleted the cache meanwhile, git has written an empty index.
	if !r.isWholeCopy(draft, index) {
		return errors.New("the copy of the index is not whole")
	}
	return os.Rename(draft, copied)
}

// pruneIndexCopies drops the earlier copies of one worktree's index, and all copies of the worktrees that are gone.
// It leaves drafts, which other commands may be at work on. They go with their worktree.
func (r *Repo) pruneIndexCopies(current string) {
	for _, path := range files.PathsIn(filepath.Dir(current)) {
		if path != current && !strings.HasPrefix(filepath.Base(path), draftPrefix) {
			_ = os.RemoveAll(path) // it is only a cache
		}
	}
	for _, dir := range files.PathsIn(r.StateDir("cache", "index")) {
		if !files.Exists(filepath.Join(r.CommonDir, "worktrees", filepath.Base(dir))) {
			_ = os.RemoveAll(dir)
		}
	}
}
