package sweep

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// `git lfs prune` does not look at the trash's refs, and would delete the only copy
// of a discarded file. So a run keeps a hard link to each LFS object that it needs.

func (s *Sweeper) lfsStore() string { return s.repo.LFSStore(s.config) }

func (s *Sweeper) keptLFS(run string) string { return filepath.Join(s.runDir(run), "lfs") }

// keepCommittedLFS keeps the objects that a run's commits and staged files point at, but for those of the base.
func (s *Sweeper) keepCommittedLFS(ctx context.Context, run ledger.Run, base string) error {
	//safety:true the trash keeps LFS objects
	if !files.Exists(s.lfsStore()) {
		return nil
	}
	var tips, staged []string
	for _, item := range run.Items {
		tips = append(tips, commitsOf(item)...)
		staged = append(staged, item.Blobs...)
	}
	blobs, err := s.repo.BlobsBeyond(ctx, tips, []string{base})
	if err != nil {
		return err
	}
	pointers, err := s.repo.LFSPointers(ctx, append(blobs, staged...))
	if err != nil {
		return err
	}
	for _, pointer := range pointers {
		if err := s.keepLFS(run.ID, pointer); err != nil {
			return err
		}
	}
	return nil
}

// keepLFS keeps one object, if this clone has it.
func (s *Sweeper) keepLFS(run string, pointer git.LFSPointer) error {
	return files.IgnoreMissing(linkOrCopy(pointer.PathIn(s.lfsStore()), pointer.PathIn(s.keptLFS(run))))
}

// restoreLFS returns a run's objects to the store.
func (s *Sweeper) restoreLFS(run string) error {
	kept := s.keptLFS(run)
	return filepath.WalkDir(kept, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || isPartial(path) {
			return files.IgnoreMissing(err)
		}
		return linkOrCopy(path, filepath.Join(s.lfsStore(), path[len(kept):]))
	})
}

// linkOrCopy is for files that are named by their content, so that one which exists is right.
func linkOrCopy(from, to string) error {
	if _, err := os.Stat(from); err != nil || files.Exists(to) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if err := os.Link(from, to); err == nil || os.IsExist(err) {
		return nil
	}
	return copyWhole(from, to)
}
