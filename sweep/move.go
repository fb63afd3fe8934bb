package sweep

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// move renames from to a path that is free. Where no rename can, it copies: between
// file systems, or for a folder of another user's, such as Docker leaves.
func move(from, to string) error {
	err := os.Rename(from, to)
	if errors.Is(err, fs.ErrPermission) {
		err = renameReadOnly(from, to)
	}
	if !errors.Is(err, syscall.EXDEV) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	if info, err := os.Lstat(from); err == nil && !hasContent(info) {
		return os.Remove(from)
	}
	if err := copyWhole(from, to); err != nil {
		return err
	}
	// Files that we may not delete are safe all the same. They go with their folder, or are named as leftovers.
	if err := removeAll(from); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// hasContent is false for a socket, a pipe or a device.
func hasContent(info fs.FileInfo) bool {
	return info.IsDir() || info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// renameReadOnly renames with the folders that are involved made writable for the
// moment. Moving a folder writes to that folder too, since its ".." changes.
func renameReadOnly(from, to string) error {
	for _, parent := range []string{filepath.Dir(from), filepath.Dir(to)} {
		restoreMode := makeWritable(parent)
		defer restoreMode(parent)
	}
	restoreMode := makeWritable(from)
	if err := os.Rename(from, to); err != nil {
		restoreMode(from)
		return err
	}
	restoreMode(to)
	return nil
}

// makeWritable lets the owner write to a folder. It returns a function that gives a path the mode that the folder had.
func makeWritable(dir string) (restoreMode func(path string)) {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode()&0o200 != 0 {
		return func(string) {}
	}
	// If a change of mode fails, the step that needs it says so.
	_ = os.Chmod(dir, info.Mode()|0o200)
	return func(path string) { _ = os.Chmod(path, info.Mode()) }
}

// moveOut moves a path from one tree to the same place in another.
func moveOut(fromRoot, toRoot, name string) error {
	if err := mirrorFolder(fromRoot, toRoot, filepath.Dir(name)); err != nil {
		return err
	}
	_, err := merge(filepath.Join(fromRoot, name), filepath.Join(toRoot, name))
	return err
}

// mirrorFolder makes a folder and its parents in toRoot, with the modes that they have in fromRoot.
func mirrorFolder(fromRoot, toRoot, dir string) error {
	if dir != "." {
		if err := mirrorFolder(fromRoot, toRoot, filepath.Dir(dir)); err != nil {
			return err
		}
	}
	info, err := os.Lstat(filepath.Join(fromRoot, dir))
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return errors.New("a symlink stands where git expects a folder")
	}
	if err := os.Mkdir(filepath.Join(toRoot, dir), info.Mode().Perm()|0o700); !os.IsExist(err) {
		return err
	}
	return nil
}

// merge moves what is in from into to, overwriting nothing. It returns the paths that stay behind.
// It may be run again after it was killed, since it drops half-made copies and knows finished ones.
func merge(from, to string) (left []string, err error) {
	source, err := os.Lstat(from)
	if err != nil {
		return nil, files.IgnoreMissing(err)
	}
	target, err := os.Lstat(to)
	switch {
	case os.IsNotExist(err):
		return nil, move(from, to)
	case err != nil:
		return []string{from}, err
	case source.IsDir() && target.IsDir():
		return mergeFolders(from, to)
	case sameFile(from, to):
		return nil, os.Remove(from)
	}
	return []string{from}, nil
}

func mergeFolders(from, to string) (left []string, err error) {
	for _, path := range filter(append(files.PathsIn(from), files.PathsIn(to)...), isPartial) {
		if err := removeAll(path); err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return nil, err
	}
	restoreMode := makeWritable(from)
	defer restoreMode(from)
	for _, entry := range entries {
		more, err := merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		left = append(left, more...)
		if err != nil {
			return left, err
		}
	}
	if len(left) > 0 {
		return left, nil
	}
	// Only an empty folder goes, so a file that arrived meanwhile is safe.
	if err := os.Remove(from); err != nil {
		return files.PathsIn(from), nil
	}
	return nil, nil
}
