package queue

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// overwrite is what git does to a checkout's files when its branch moves. Git refuses to lose most
// kinds of work there. These methods cover the kinds that it loses, and a move that dies halfway.
type overwrite struct {
	repo    *git.Repo
	dir     string
	changes []git.TreeChange
	// before describes the changed paths as they were before git began. A path that was absent has no entry.
	before map[string]fs.FileInfo
}

func planOverwrite(ctx context.Context, repo *git.Repo, dir string, step move) (*overwrite, error) {
	changes, err := repo.TreeChanges(ctx, dir, step.from, step.to)
	if err != nil {
		return nil, err
	}
	o := &overwrite{repo: repo, dir: dir, changes: changes, before: map[string]fs.FileInfo{}}
	for _, change := range changes {
		if info, err := os.Lstat(o.onDisk(change.Path)); err == nil {
			o.before[change.Path] = info
		}
	}
	return o, nil
}

func (o *overwrite) onDisk(name string) string { return filepath.Join(o.dir, name) }

func (o *overwrite) paths() []string {
	paths := make([]string, len(o.changes))
	for i, change := range o.changes {
		paths[i] = change.Path
	}
	return paths
}

func isFile(mode uint32) bool { return mode != 0 && mode != git.ModeSubmodule }

// hiddenEdits returns the files that hold more than git has, though git may call them unchanged and would
// overwrite them: a notebook whose outputs a clean filter strips, or an edit that left the file's size and time alone.
func (o *overwrite) hiddenEdits(ctx context.Context) []string {
	var hidden []string
	for _, change := range o.changes {
		present := o.before[change.Path] != nil
		//safety:false a merge keeps what a filter hides
		if isFile(change.OldMode) && present && !o.holdsOnly(ctx, change.Path, change.OldID) {
			hidden = append(hidden, change.Path)
		}
	}
	return hidden
}

// holdsOnly reports that a checkout of the blob would give the file again, byte for byte.
// A file that cannot be read is not known to.
func (o *overwrite) holdsOnly(ctx context.Context, name, blob string) bool {
	info, err := os.Lstat(o.onDisk(name))
	if err != nil {
		return false
	}
	// The file's own mode is given, since some disks have no modes to compare.
	exact, err := o.repo.IsExactly(o.onDisk(name), git.IndexEntry{ID: blob, Mode: git.ModeOf(info)})
	if err != nil || exact {
		return exact
	}
	// Line endings and Git LFS differ from their blobs too.
	content, readErr := os.ReadFile(o.onDisk(name))
	known, showErr := o.repo.CheckedOutForm(ctx, o.dir, name, blob)
	return readErr == nil && showErr == nil && bytes.Equal(content, known)
}

// replacedSubmodules returns the checked-out submodules in whose place files are to be written.
// Git deletes or overwrites whatever is inside those, without a look.
func (o *overwrite) replacedSubmodules() []string {
	var replaced []string
	for _, old := range o.changes {
		if old.OldMode != git.ModeSubmodule || len(files.PathsIn(o.onDisk(old.Path))) == 0 {
			continue
		}
		takesItsPlace := func(other git.TreeChange) bool {
			return isFile(other.NewMode) && (isAtOrBelow(other.Path, old.Path) || isAtOrBelow(old.Path, other.Path))
		}
		//safety:false a merge keeps what is inside a submodule
		if slices.ContainsFunc(o.changes, takesItsPlace) {
			replaced = append(replaced, old.Path)
		}
	}
	return replaced
}

func isAtOrBelow(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// takeBackPart puts the old files back after git died between two of them, and so left the index as it was.
// It removes only a file that git wrote whole. It reports whether git had begun.
func (o *overwrite) takeBackPart(ctx context.Context) (begun bool, err error) {
	var restore []string
	for _, change := range o.changes {
		if !o.wasTouched(change.Path) {
			continue
		}
		begun = true
		if isFile(change.NewMode) && o.holdsOnly(ctx, change.Path, change.NewID) {
			if err := os.Remove(o.onDisk(change.Path)); err != nil {
				return true, err
			}
			o.removeEmptyFolders(path.Dir(change.Path))
		}
		if isFile(change.OldMode) && o.before[change.Path] != nil {
			restore = append(restore, change.Path)
		}
	}
	if len(restore) == 0 {
		return begun, nil
	}
	return true, o.repo.CheckOutPaths(ctx, o.dir, restore)
}

// notPutBack returns the touched files that are not as the base has them. Git may have
// been cut short in one of them, or someone may have saved it just then, so they stay.
func (o *overwrite) notPutBack(ctx context.Context) []string {
	var left []string
	for _, change := range o.changes {
		info, err := os.Lstat(o.onDisk(change.Path))
		if err != nil || info.IsDir() || !o.wasTouched(change.Path) {
			continue
		}
		if !isFile(change.OldMode) || !o.holdsOnly(ctx, change.Path, change.OldID) {
			left = append(left, change.Path)
		}
	}
	return left
}

func (o *overwrite) wasTouched(name string) bool {
	before := o.before[name]
	now, err := os.Lstat(o.onDisk(name))
	if before == nil || err != nil {
		return (before == nil) != (err != nil)
	}
	return !os.SameFile(before, now) || before.Size() != now.Size() || !before.ModTime().Equal(now.ModTime())
}

// removeEmptyFolders removes a folder and its parents, as far as they are empty.
func (o *overwrite) removeEmptyFolders(folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		if err := syscall.Rmdir(o.onDisk(folder)); err != nil {
			return
		}
	}
}
