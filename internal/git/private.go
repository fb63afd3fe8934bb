package git

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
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
	out, err := r.Git("for-each-ref", "--format=%(refname)", "refs/worktree/", "refs/bisect/", "refs/rewritten/").
		at(w.AdminDir).Line(ctx)
	return strings.Fields(out), err
}

// StagedBlobs lists what a worktree's index has and its HEAD lacks. It needs no folder.
func (r *Repo) StagedBlobs(ctx context.Context, w Worktree) ([]string, error) {
	staged, err := stagedBy(ctx, r.diffIndex(w.Head).at(w.AdminDir))
	return slices.Sorted(maps.Values(staged)), err
}

// StagedIn returns, by path, the blobs that the index in a worktree's git folder has and
// that head lacks. It is for a git folder that has been moved away from the repository.
func (r *Repo) StagedIn(ctx context.Context, adminDir, head string) (map[string]string, error) {
	return stagedBy(ctx, r.diffIndex(head).Env("GIT_INDEX_FILE="+filepath.Join(adminDir, "index")))
}

func (r *Repo) diffIndex(head string) *Cmd {
	return r.Git("diff-index", "--cached", "-z", "--raw", "--no-abbrev", "--no-renames", cmp.Or(head, r.EmptyTree()))
}

func stagedBy(ctx context.Context, diff *Cmd) (map[string]string, error) {
	out, err := diff.Output(ctx)
	blobs := map[string]string{}
	changesAndPaths := splitNUL(out)
	for i := 0; i+1 < len(changesAndPaths); i += 2 {
		change, ok := parseRawChange([]byte(changesAndPaths[i] + "\x00"))
		if ok && change.NewMode != 0 && change.NewMode != ModeSubmodule {
			blobs[changesAndPaths[i+1]] = string(change.NewID)
		}
	}
	return blobs, err
}

// MendIndex drops what an index remembers of objects that were pruned while it
// lay in the trash. Git's garbage collection would die of them.
func (r *Repo) MendIndex(ctx context.Context, dir, adminDir string) {
	// Git takes the folder that it runs in for the worktree, and ends skip-worktree for each file that it finds there.
	if !files.Exists(dir) {
		dir = adminDir
	}
	for _, args := range [][]string{{"update-index", "--clear-resolve-undo"}, {"write-tree"}} {
		mend := r.Git(args...).In(dir).at(adminDir).Config("sparse.expectFilesOutsideOfPatterns=true")
		_ = mend.Run(ctx) // an index with conflicts has no tree
	}
}

// RelinkSubmodules points the submodules of the worktree in dir at their git folders, after those have moved.
func (r *Repo) RelinkSubmodules(ctx context.Context, dir, adminDir string) error {
	for _, gitDir := range SubmoduleRepos(adminDir) {
		tree, err := r.Git("config", "--file", filepath.Join(gitDir, "config"), "core.worktree").Line(ctx)
		if err != nil && !SaidNo(err) {
			return err
		}
		tree = resolveFrom(gitDir, tree)
		if linked := LinkedGitDir(tree); files.Within(tree, dir) && linked != "" && linked != gitDir {
			if err := files.Write(filepath.Join(tree, ".git"), []byte("gitdir: "+gitDir+"\n"), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

// SubmoduleRepos lists the git folders of a worktree's submodules, at any depth.
func SubmoduleRepos(gitDir string) []string {
	var repos []string
	_ = filepath.WalkDir(filepath.Join(gitDir, "modules"), func(dir string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() || !files.Exists(filepath.Join(dir, "HEAD")) {
			return nil
		}
		repos = append(repos, dir)
		repos = append(repos, SubmoduleRepos(dir)...)
		return fs.SkipDir
	})
	return repos
}
