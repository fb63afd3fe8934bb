package provision

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// copyFile copies a file or a symlink to a path that is free, with its mode and
// time. The copy shares its blocks with the original where the file system can.
func copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	if !clone(from, to) {
		if err := copyContent(from, to); err != nil {
			return err
		}
	}
	return errors.Join(os.Chmod(to, info.Mode().Perm()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func copyContent(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	// On Linux this is copy_file_range, which shares blocks on Btrfs, XFS and ZFS.
	_, err = io.Copy(target, source)
	err = errors.Join(err, target.Close())
	if err != nil {
		os.Remove(to) // half a file would pass for a whole one next time
	}
	return err
}

var errNoFolder = errors.New("a file or a symlink stands where a folder is needed")

// folder is a tree that files are copied into.
type folder struct {
	root string
	// made is the last subfolder that was checked. Names come sorted, so most files reuse it.
	made string
}

func (f *folder) receive(fromRoot, name string) error {
	if dir := filepath.Dir(name); dir != f.made {
		if err := makeFolders(fromRoot, f.root, dir); err != nil {
			return err
		}
		f.made = dir
	}
	return copyFile(filepath.Join(fromRoot, name), filepath.Join(f.root, name))
}

// makeFolders follows no symlink: a branch could aim one anywhere.
func makeFolders(fromRoot, toRoot, dir string) error {
	if dir == "." {
		return nil
	}
	if err := makeFolders(fromRoot, toRoot, filepath.Dir(dir)); err != nil {
		return err
	}
	if to := filepath.Join(toRoot, dir); files.Exists(to) {
		if info, err := os.Lstat(to); err != nil || !info.IsDir() {
			return errNoFolder
		}
		return nil
	}
	original, err := os.Stat(filepath.Join(fromRoot, dir))
	if err != nil {
		return err
	}
	return os.Mkdir(filepath.Join(toRoot, dir), original.Mode().Perm()|0o700)
}
