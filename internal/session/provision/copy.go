package provision

import (
	"errors"
	"io"
	"io/fs"
	"os"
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
	if err = errors.Join(err, target.Close()); err != nil {
		os.Remove(to) // half a file would pass for a whole one next time
	}
	return err
}
