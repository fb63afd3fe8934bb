package git

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// This file finds what only one worktree's git folder holds.

// OnlyHeadReaches reports that no branch, remote-tracking branch or tag has the commit.
func (r *Repo) OnlyHeadReaches(ctx context.Context, commit string) (bool, error) {
	out, err := r.Git("rev-list", "--max-count=1", commit, "--not", "--branches", "--remotes", "--tags").Line(ctx)
	return out != "", err
}

// PrivateRefs lists the refs that would go with a worktree, apart from HEAD.
func (r *Repo) PrivateRefs(ctx context.Context, w Worktree) ([]string, error) {
	if inside, _ := os.ReadDir(filepath.Join(w.AdminDir, "refs")); len(inside) == 0 {
		return nil, nil
	}
	out, err := r.Git("for-each-ref", "--format=%(refname)", "refs/worktree/", "refs/bisect/", "refs/rewritten/").at(w.AdminDir).Line(ctx)
	return strings.Fields(out), err
}

// StagedBlobs lists what a worktree's index has and its HEAD lacks. It needs no folder.
func (r *Repo) StagedBlobs(ctx context.Context, w Worktree) ([]string, error) {
	out, err := r.Git("diff-index", "--cached", "-z", "--raw", "--no-abbrev", "--no-renames", cmp.Or(w.Head, r.EmptyTree())).at(w.AdminDir).Output(ctx)
	var blobs []string
	for i, field := range splitNUL(out) {
		if change, ok := parseRawChange([]byte(field + "\x00")); i%2 == 0 && ok && change.NewMode != 0 && change.NewMode != ModeSubmodule {
			blobs = append(blobs, string(change.NewID))
		}
	}
	return blobs, err
}

// SubmoduleRepos lists the git folders of a worktree's submodules, at any depth.
func SubmoduleRepos(gitDir string) []string {
	var repos []string
	_ = filepath.WalkDir(filepath.Join(gitDir, "modules"), func(dir string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() || !Exists(filepath.Join(dir, "HEAD")) {
			return nil
		}
		repos = append(append(repos, dir), SubmoduleRepos(dir)...)
		return fs.SkipDir
	})
	return repos
}

// HasPrivateCommits reports that the repository in gitDir has a stash, or commits on none of its remotes.
func (r *Repo) HasPrivateCommits(ctx context.Context, gitDir string) (bool, error) {
	cmd := r.Git("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--branches", "refs/stash", "--not", "--remotes", "--").at(gitDir)
	// Its own work tree may be gone, which git would die of.
	out, err := cmd.Env("GIT_WORK_TREE=" + gitDir).Line(ctx)
	return out != "", err
}
