package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// verify reads tracked files, and returns the paths of those that git does not
// have byte for byte, whatever git status says. A filter, a line-ending setting or
// core.fileMode can each hide a difference.
//
// A file that Git LFS has in its store is not among them. Its pointer is returned instead.
func (s *Sweeper) verify(ctx context.Context, root string, entries []git.IndexEntry) (
	differing []string, inLFS []git.LFSPointer, err error,
) {
	exact := make([]bool, len(entries))
	errs := make([]error, len(entries))
	inParallel(len(entries), func(i int) {
		if ctx.Err() == nil {
			exact[i], errs[i] = s.repo.IsExactly(filepath.Join(root, entries[i].Path), entries[i])
		}
	})
	if err := errors.Join(append(errs, context.Cause(ctx))...); err != nil {
		return nil, nil, err
	}

	var inexact []git.IndexEntry
	var blobs []string
	for i, entry := range entries {
		//safety:false filtered files are saved
		if !exact[i] {
			inexact = append(inexact, entry)
			blobs = append(blobs, entry.ID)
		}
	}
	pointers := map[string]git.LFSPointer{}
	if len(blobs) > 0 && files.Exists(s.lfsStore()) {
		pointers, err = s.repo.LFSPointers(ctx, blobs)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, entry := range inexact {
		pointer, isPointer := pointers[entry.ID]
		if isPointer && s.lfsHas(pointer, filepath.Join(root, entry.Path), entry.Mode) {
			inLFS = append(inLFS, pointer)
		} else {
			differing = append(differing, entry.Path)
		}
	}
	return differing, inLFS, nil
}

// lfsHas reports that a checkout of the pointer, with a mode, would make this very file from the local store.
func (s *Sweeper) lfsHas(pointer git.LFSPointer, path string, mode uint32) bool {
	stored, err := os.Stat(pointer.PathIn(s.lfsStore()))
	if err != nil || stored.Size() != pointer.Size {
		return false
	}
	info, err := os.Lstat(path)
	if err != nil || git.ModeOf(info) != mode {
		return false
	}
	sum, err := files.Checksum(path)
	return err == nil && sum == pointer.OID
}
