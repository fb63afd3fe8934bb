package sweep

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// move renames from to a path that is free. Between file systems it copies.
func move(from, to string) error {
	err := os.Rename(from, to)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	if err := copyWhole(from, to); err != nil {
		return err
	}
	return removeAll(from)
}

// copyWhole gives a copy its name only once it is complete.
func copyWhole(from, to string) error {
	partial := filepath.Join(filepath.Dir(to), ".shepherd-partial")
	if err := removeAll(partial); err != nil {
		return err
	}
	if err := copyAll(from, partial); err != nil {
		return errors.Join(err, removeAll(partial))
	}
	return os.Rename(partial, to)
}

// sameFile reports that two regular files have the same mode and content.
func sameFile(a, b string) bool {
	var sums [2][]byte
	var infos [2]fs.FileInfo
	for i, name := range []string{a, b} {
		info, err := os.Lstat(name)
		if infos[i] = info; err != nil || !info.Mode().IsRegular() || info.Mode() != infos[0].Mode() || info.Size() != infos[0].Size() {
			return false
		}
	}
	for i, name := range []string{a, b} {
		file, err := os.Open(name)
		if err != nil {
			return false
		}
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		if file.Close(); err != nil {
			return false
		}
		sums[i] = sum.Sum(nil)
	}
	return bytes.Equal(sums[0], sums[1])
}

func copyAll(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case info.IsDir():
		err = copyFolder(from, to)
	case info.Mode().IsRegular():
		err = copyFile(from, to)
	default:
		return nil // a socket or a pipe has no content
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Chmod(to, info.Mode()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func copyFolder(from, to string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, 0o700)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyAll(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
	}
	return err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// moveOut moves a path from one tree to the same place in another. One that is not there is passed over.
func moveOut(fromRoot, toRoot, name string) error {
	name = filepath.Clean(name)
	if _, err := os.Lstat(filepath.Join(fromRoot, name)); os.IsNotExist(err) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err := mirrorFolder(fromRoot, toRoot, filepath.Dir(name)); err != nil {
		return err
	}
	_, err := merge(filepath.Join(fromRoot, name), filepath.Join(toRoot, name))
	return err
}

var errThroughLink = errors.New("a symlink stands where git expects a folder")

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
		return errThroughLink
	}
	if err := os.Mkdir(filepath.Join(toRoot, dir), info.Mode().Perm()|0o700); !os.IsExist(err) {
		return err
	}
	return nil
}

// merge moves what is in from into to, overwriting nothing. It returns the paths that stay behind.
func merge(from, to string) (left []string, err error) {
	source, err := os.Lstat(from)
	if os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !files.Exists(to) {
		return nil, move(from, to)
	}
	if target, err := os.Lstat(to); err != nil || !source.IsDir() || !target.IsDir() {
		return []string{from}, err
	}
	entries, err := os.ReadDir(from)
	for i := 0; err == nil && i < len(entries); i++ {
		var more []string
		more, err = merge(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
		left = append(left, more...)
	}
	if err == nil && len(left) == 0 {
		err = os.Remove(from)
	}
	return left, err
}

// removeAll also removes read-only folders, such as those of Go's module cache.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // the second attempt reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(dir)
}
