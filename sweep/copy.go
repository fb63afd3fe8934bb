package sweep

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// partialPrefix starts the name of a copy until it is complete.
const partialPrefix = ".shepherd-partial"

func isPartial(path string) bool { return strings.HasPrefix(filepath.Base(path), partialPrefix) }

// copyWhole copies a file or a folder, and gives the copy its name only once it is complete.
func copyWhole(from, to string) error {
	// Each target has a partial name of its own, so that copies into one folder can run at once.
	name := sha256.Sum256([]byte(filepath.Base(to)))
	partial := filepath.Join(filepath.Dir(to), partialPrefix+"-"+hex.EncodeToString(name[:4]))
	if err := removeAll(partial); err != nil {
		return err
	}
	if err := copyAll(from, partial); err != nil {
		return errors.Join(err, removeAll(partial))
	}
	return os.Rename(partial, to)
}

// copyInto is copyWhole that makes the folders on the way, and leaves a file that is there already.
func copyInto(from, to string) error {
	if files.Exists(to) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return copyWhole(from, to)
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
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, entry := range entries {
		if err := copyAll(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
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

// sameFile reports that two regular files have the same mode and content, or two symlinks the same target.
func sameFile(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	if firstErr != nil || secondErr != nil || first.Mode() != second.Mode() || first.Size() != second.Size() {
		return false
	}
	content := files.Checksum
	if first.Mode()&fs.ModeSymlink != 0 {
		content = os.Readlink
	} else if !first.Mode().IsRegular() {
		return false
	}
	firstContent, firstErr := content(a)
	secondContent, secondErr := content(b)
	//safety:true an edited copy is saved
	return firstErr == nil && secondErr == nil && firstContent == secondContent
}
