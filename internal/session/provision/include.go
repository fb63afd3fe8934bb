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
	"github.com/gitshepherd/git-shepherd/internal/git"
)

const (
	includeFile    = ".worktreeinclude"
	maxIncludeSize = 64 << 10
)

// included is what a new worktree is given from the home checkout.
type included struct {
	// home is the checkout that they come from. It is empty if the repository has none.
	home  string
	files []string
	// repositories are clones inside included folders, which are never copied.
	repositories []string
}

// findIncluded lists the home checkout's ignored files that its .worktreeinclude names. Ignored
// hooks, such as husky's, count too: without them, git would skip every hook in the worktree.
func (p *Provisioner) findIncluded(ctx context.Context, config *git.Config) (included, error) {
	home, err := p.repo.HomeCheckout(ctx, config)
	if err != nil || home == "" {
		return included{}, err
	}
	found := included{home: home}
	patterns, err := readPatterns(filepath.Join(home, includeFile))
	if err != nil {
		return found, err
	}
	if hooks := relativeHooksPath(config); hooks != "" {
		patterns = append(patterns, "/"+filepath.ToSlash(hooks)+"/")
	}
	if len(patterns) == 0 {
		return found, nil
	}
	matching, err := p.repo.UntrackedMatching(ctx, home, patterns)
	if err != nil {
		return found, err
	}
	visible, err := p.repo.Untracked(ctx, home)
	if err != nil {
		return found, err
	}
	notIgnored := setOf(visible)
	for _, name := range matching {
		switch {
		case notIgnored[name]:
		case isRepository(name):
			found.repositories = append(found.repositories, name)
		default:
			found.files = append(found.files, name)
		}
	}
	return found, nil
}

// relativeHooksPath returns core.hooksPath, if it names a folder that each worktree has for itself.
func relativeHooksPath(config *git.Config) string {
	path := filepath.Clean(config.Get("core.hooksPath"))
	if path == "." || !filepath.IsLocal(path) || strings.HasPrefix(path, "~") {
		return ""
	}
	return path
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
func (p *Provisioner) copyIncluded(ctx context.Context, from included, worktree string) error {
	if len(from.files) == 0 {
		return nil
	}
	copied, leftOut, copyErr := copyMissing(ctx, from, worktree)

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

// copyMissing copies the included files, but for those that the worktree has, or has no folder for.
func copyMissing(ctx context.Context, from included, worktree string) (copied, noFolder []string, err error) {
	into := folder{root: worktree}
	for _, name := range from.files {
		if ctx.Err() != nil {
			return copied, noFolder, context.Cause(ctx)
		}
		switch err := into.receive(from.home, name); {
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
