package provision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
)

const (
	includeFile    = ".worktreeinclude"
	maxIncludeSize = 64 << 10
)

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
	return slices.DeleteFunc(matching, func(name string) bool { return notIgnored[name] || isRepository(name) }), err
}

// isRepository reports that one of git's untracked names is a repository inside the checkout.
func isRepository(name string) bool { return strings.HasSuffix(name, "/") }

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
	data, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	if slices.Contains(data, 0) {
		return nil, fmt.Errorf("%s has NUL bytes; save it as UTF-8", path)
	}
	var patterns []string
	for line := range strings.FieldsFuncSeq(string(data), func(c rune) bool { return c == '\n' || c == '\r' }) {
		pattern := strings.TrimRight(line, " \t")
		backslashes := len(pattern) - len(strings.TrimRight(pattern, `\`))
		if backslashes%2 == 1 && pattern != line {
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
	copied, leftOut, copyErr := p.copyMissing(ctx, names, worktree)

	// A copy that this branch does not ignore is a secret waiting to be committed.
	visible, listErr := p.repo.Untracked(context.WithoutCancel(ctx), worktree)
	notIgnored := setOf(visible)
	problems := []error{copyErr, listErr}
	var kept []string
	for _, name := range copied {
		if notIgnored[name] {
			leftOut = append(leftOut, name)
			problems = append(problems, os.Remove(filepath.Join(worktree, name)))
		} else {
			kept = append(kept, name)
		}
	}
	if len(kept) > 0 {
		p.Say("Copied %s from the main checkout.", display.Few(kept, 3))
	}
	if len(leftOut) > 0 {
		p.Say("Left out %s: this branch does not ignore that, or has no such folder.", display.Few(leftOut, 3))
	}
	return errors.Join(problems...)
}

// copyMissing copies files from the main checkout, but for those that the worktree has, or has no folder for.
func (p *Provisioner) copyMissing(
	ctx context.Context, names []string, worktree string,
) (copied, noFolder []string, err error) {
	into := folder{root: worktree}
	for _, name := range names {
		if ctx.Err() != nil {
			return copied, noFolder, context.Cause(ctx)
		}
		switch err := into.receive(p.repo.Root, name); {
		case err == nil:
			copied = append(copied, name)
		case errors.Is(err, errNoFolder):
			noFolder = append(noFolder, name)
		case errors.Is(err, os.ErrExist), errors.Is(err, os.ErrNotExist):
			// The worktree has its own, or the original has just gone.
		default:
			return copied, noFolder, err
		}
	}
	return copied, noFolder, nil
}
