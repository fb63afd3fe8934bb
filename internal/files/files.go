// Package files holds what every package needs of the file system: paths that
// compare, and writes that a crash cannot leave half done.
package files

import (
	"os"
	"path/filepath"
	"strings"
)

// RealPath makes path absolute and resolves the symlinks in as much of it as exists.
func RealPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Within reports whether path is dir or lies under it. Both must be clean.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]))
}

// Exists reports whether something may be at path: only a clear "no" is false.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !os.IsNotExist(err)
}

// IgnoreMissing returns err, unless it says that a file does not exist.
func IgnoreMissing(err error) error {
	if os.IsNotExist(err) {
		return nil
	}
	return err
}

// Write replaces path in one step, so that a reader or a crash sees the old
// content or the new. It makes the folder if needed.
func Write(path string, data []byte, mode os.FileMode) error {
	temp, err := writeTemp(path, data, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	return os.Rename(temp, path)
}

// Create is Write, but fails with os.ErrExist rather than replace a file.
func Create(path string, data []byte, mode os.FileMode) error {
	temp, err := writeTemp(path, data, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if err := os.Link(temp, path); err == nil || os.IsExist(err) {
		return err
	}
	// Some file systems have no hard links: claim the name, then fill it.
	claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	claim.Close()
	return os.Rename(temp, path)
}

func writeTemp(path string, data []byte, mode os.FileMode) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".shepherd-tmp-*")
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = file.Write(data)
	if err == nil {
		err = file.Chmod(mode)
	}
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// MoveIfFree renames a file, and makes the folder for it. It fails with os.ErrExist rather than replace anything.
func MoveIfFree(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	// A link claims the name in one step. Some file systems have none, and macOS would link to a symlink's target.
	if info, err := os.Lstat(from); err == nil && info.Mode().IsRegular() && os.Link(from, to) == nil {
		return os.Remove(from)
	}
	if Exists(to) {
		return &os.PathError{Op: "move to", Path: to, Err: os.ErrExist}
	}
	return os.Rename(from, to)
}
