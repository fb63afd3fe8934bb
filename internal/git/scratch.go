package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Scratch returns a view of the repository whose new objects go to a temporary folder, until
// discard is called. A question can then be put to git without leaving uncommitted files in .git.
func (r *Repo) Scratch() (view *Repo, discard func(), err error) {
	dir, err := os.MkdirTemp("", "git-shepherd-scratch-")
	if err != nil {
		return nil, nil, err
	}
	view = new(*r)
	view.scratch = files.RealPath(dir)
	return view, func() { _ = os.RemoveAll(dir) }, nil
}

func (r *Repo) environ() []string { return append(cleanEnv(), r.scratchVariables()...) }

func (r *Repo) scratchVariables() []string {
	if r.scratch == "" {
		return nil
	}
	// The quotes let the path hold a colon.
	objects := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(r.CommonDir, "objects"))
	return []string{"GIT_OBJECT_DIRECTORY=" + r.scratch, `GIT_ALTERNATE_OBJECT_DIRECTORIES="` + objects + `"`}
}

// copyIndex gives a scratch view its own copy of a worktree's index, and returns the copy's path.
func (r *Repo) copyIndex(w Worktree) (string, error) {
	if r.scratch == "" {
		return "", errors.New("an index is copied only for a scratch view")
	}
	source, err := os.Open(filepath.Join(w.AdminDir, "index"))
	if err != nil {
		return "", err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return "", err
	}
	target, err := os.CreateTemp(r.scratch, "index-")
	if err != nil {
		return "", err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil {
		return "", err
	}
	// Git rereads the files that are as new as the index. A later time would hide their edits.
	return target.Name(), os.Chtimes(target.Name(), info.ModTime(), info.ModTime())
}

// onIndex aims the command at a copy of the index of the worktree in dir.
func (c *Cmd) onIndex(dir, index string) *Cmd {
	return c.In(dir).Env("GIT_INDEX_FILE="+index).Config("core.splitIndex=false", "core.safecrlf=false")
}

// Snapshot returns a commit on top of a worktree's HEAD that has the paths as they are on
// disk. The index and the files stay as they are. It needs a scratch view.
func (r *Repo) Snapshot(ctx context.Context, w Worktree, paths []string) (string, error) {
	index, err := r.copyIndex(w)
	if err != nil {
		return "", err
	}
	// A name that ends in a slash is a repository inside the worktree, whose files are its own.
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.HasSuffix(path, "/") })
	update := r.Git("update-index", "--add", "--remove", "--replace", "-z", "--stdin").stdinPaths(paths)
	if err := update.onIndex(w.Path, index).Config("core.compression=0").Run(ctx); err != nil {
		return "", err
	}
	tree, err := r.Git("write-tree").onIndex(w.Path, index).Line(ctx)
	if err != nil {
		return "", err
	}
	return r.StandInCommit(ctx, tree, w.Head)
}

// StandInCommit makes a commit that is only an input to a merge or a diff, with the tree of content. Merging it
// with a descendant of its parent takes that parent for the merge-base. The same input gives the same commit.
func (r *Repo) StandInCommit(ctx context.Context, content string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "stand-in", content + "^{tree}"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	cmd := r.Git(args...)
	// Git searches for a merge-base in order of date, so the commit must not seem older than its parents.
	const farFuture = "@4000000000 +0000"
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		cmd.Env("GIT_"+role+"_NAME=git-shepherd", "GIT_"+role+"_EMAIL=git-shepherd@invalid")
		cmd.Env("GIT_" + role + "_DATE=" + farFuture)
	}
	return cmd.Line(ctx)
}
