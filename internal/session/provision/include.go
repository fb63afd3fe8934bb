package provision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
)

const includeFile, maxIncludeSize = ".worktreeinclude", 64 << 10

// includedFiles lists the main checkout's ignored files that its .worktreeinclude names.
func (p *Provisioner) includedFiles(ctx context.Context) ([]string, error) {
	patterns, err := readPatterns(filepath.Join(p.repo.Root, includeFile))
	if err != nil || len(patterns) == 0 || p.repo.Root == p.repo.CommonDir {
		return nil, err
	}
	matching, err := p.repo.UntrackedMatching(ctx, p.repo.Root, patterns)
	if err != nil {
		return nil, err
	}
	visible, err := p.repo.Untracked(ctx, p.repo.Root)
	notIgnored := setOf(visible)
	// Git lists a repository inside the checkout as a folder.
	return slices.DeleteFunc(matching, func(name string) bool { return notIgnored[name] || strings.HasSuffix(name, "/") }), err
}

// readPatterns reads gitignore lines from a file in any form that editors save.
func readPatterns(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxIncludeSize:
		return nil, fmt.Errorf("%s must be a file of at most %d KiB", path, maxIncludeSize>>10)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	if slices.Contains(data, 0) {
		return nil, fmt.Errorf("%s has NUL bytes; save it as UTF-8", path)
	}
	var patterns []string
	for line := range strings.FieldsFuncSeq(string(data), func(c rune) bool { return c == '\n' || c == '\r' }) {
		pattern := strings.TrimRight(line, " \t")
		if backslashes := len(pattern) - len(strings.TrimRight(pattern, `\`)); backslashes%2 == 1 && pattern != line {
			pattern = line[:len(pattern)+1] // an escaped space stays
		}
		if pattern != "" && pattern[0] != '#' {
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

// copyIncluded gives a worktree the included files that it lacks. It overwrites nothing.
func (p *Provisioner) copyIncluded(ctx context.Context, worktree string) error {
	names, err := p.includedFiles(ctx)
	if err != nil || len(names) == 0 {
		return err
	}
	var copied, leftOut []string
	into := folder{root: worktree}
	for i := 0; i < len(names) && err == nil; i++ {
		switch err = into.receive(p.repo.Root, names[i]); {
		case err == nil:
			copied, err = append(copied, names[i]), context.Cause(ctx)
		case errors.Is(err, errNoFolder):
			leftOut, err = append(leftOut, names[i]), nil
		case errors.Is(err, os.ErrExist), errors.Is(err, os.ErrNotExist):
			err = nil // the worktree has its own, or the original has just gone
		}
	}
	// A copy that this branch does not ignore is a secret waiting to be committed.
	visible, listErr := p.repo.Untracked(context.WithoutCancel(ctx), worktree)
	notIgnored := setOf(visible)
	copied = slices.DeleteFunc(copied, func(name string) bool {
		if notIgnored[name] {
			leftOut, err = append(leftOut, name), errors.Join(err, os.Remove(filepath.Join(worktree, name)))
		}
		return notIgnored[name]
	})
	if len(copied) > 0 {
		p.Say("Copied %s from the main checkout.", display.Few(copied, 3))
	}
	if len(leftOut) > 0 {
		p.Say("Left out %s: this branch does not ignore that, or has no such folder.", display.Few(leftOut, 3))
	}
	return errors.Join(err, listErr)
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
