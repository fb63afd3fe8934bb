package provision

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// differences describes the ways in which a new worktree would surprise someone who knows the
// home checkout. Each sentence says what to do about it.
func (p *Provisioner) differences(ctx context.Context, config *git.Config, from included, worktree string) []string {
	if from.home == "" {
		return nil
	}
	onlyAtHome := func(name string) bool {
		return files.Exists(filepath.Join(from.home, name)) && !files.Exists(filepath.Join(worktree, name))
	}
	var sentences []string
	report := func(names []string, format string) {
		if len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, display.Few(names, 3)))
		}
	}
	report(filter(p.submodules(ctx, worktree), func(name string) bool { return onlyAtHome(name + "/.git") }),
		"Its submodules are empty (%s). Run `git submodule update --init --recursive` there, "+
			"or add that to shepherd.setup.")
	report(filter([]string{relativeHooksPath(config)}, onlyAtHome),
		"Git's hooks will not run there: core.hooksPath is %s, which it lacks. "+
			"Commit or ignore that folder, or make it in shepherd.setup.")
	report(filter(from.repositories, onlyAtHome),
		"Left out %s: a repository is never copied. Fetch it in shepherd.setup.")
	report(borrowedEnvironments(from, worktree),
		"The copy of %s still runs the main checkout's Python and packages. "+
			"Take it out of "+includeFile+", and make it in shepherd.setup.")
	if !files.Exists(filepath.Join(from.home, includeFile)) {
		report(filter(dotenvFiles(from.home, worktree, ".", dotenvDepth), onlyAtHome),
			"It lacks %s. To copy such files into every worktree, list them in "+includeFile+".")
	}
	return sentences
}

func filter(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

// submodules lists the paths of a worktree's submodules.
func (p *Provisioner) submodules(ctx context.Context, worktree string) []string {
	const submoduleMode = 0o160000
	if !files.Exists(filepath.Join(worktree, ".gitmodules")) {
		return nil
	}
	entries, _ := p.repo.IndexEntries(ctx, worktree) // A hint is not worth failing the start for.
	var paths []string
	for _, entry := range entries {
		if entry.Mode == submoduleMode {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// borrowedEnvironments lists the included Python environments that the set-up has not made afresh.
// Their scripts name the interpreter by its full path.
func borrowedEnvironments(from included, worktree string) []string {
	var folders []string
	for _, name := range from.files {
		if path.Base(name) != "pyvenv.cfg" {
			continue
		}
		folder := path.Dir(name)
		original, _ := os.Stat(filepath.Join(from.home, name))
		copied, _ := os.Stat(filepath.Join(worktree, name))
		if original != nil && copied != nil && copied.ModTime().Equal(original.ModTime()) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// dotenvDepth reaches services/api/app/.env, and keeps the search short in a large repository.
const dotenvDepth = 3

// dotenvFiles lists the home checkout's .env files, in dir and in the folders below it that both checkouts have.
func dotenvFiles(home, worktree, dir string, depth int) []string {
	entries, _ := os.ReadDir(filepath.Join(home, dir))
	var names []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			searched := depth > 0 && entry.Name() != ".git" && entry.Name() != "node_modules"
			if searched && files.Exists(filepath.Join(worktree, name)) {
				names = append(names, dotenvFiles(home, worktree, name, depth-1)...)
			}
		case entry.Name() == ".env" || strings.HasPrefix(entry.Name(), ".env."):
			names = append(names, name)
		}
	}
	return names
}
