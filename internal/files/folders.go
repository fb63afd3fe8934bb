package files

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Folders is a set of folders that knows a member however its path is spelt. On
// macOS the kernel reports a path as it is on disk, and git as it was typed: in
// another case, or another Unicode form.
type Folders struct {
	byName map[string][]string
}

// NewFolders makes a set of clean, absolute paths. It leaves out empty ones.
func NewFolders(dirs ...string) Folders {
	folders := Folders{byName: map[string][]string{}}
	for _, dir := range dirs {
		if dir != "" {
			folders.byName[looseName(dir)] = append(folders.byName[looseName(dir)], dir)
		}
	}
	return folders
}

// Find returns the innermost member that is path or holds it, and path as that member spells it.
func (f Folders) Find(path string) (member, respelt string, found bool) {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		// Only a folder of the same name is looked at, since any other may be on a mount that hangs.
		for _, member := range f.byName[looseName(dir)] {
			//safety:false a process is found under another spelling
			if Same(dir, member) {
				return member, member + path[len(dir):], true
			}
		}
	}
	return "", "", false
}

// Same reports whether two paths are spelt alike, or lead to one file.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// looseName is the last part of a path, without regard to case or Unicode form.
func looseName(path string) string { return Loose(filepath.Base(path)) }

// Loose returns a form of name that is the same in every case and Unicode form.
func Loose(name string) string { return strings.ToLower(norm.NFC.String(name)) }
