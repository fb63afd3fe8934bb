package git

import (
	"context"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Untouched reports that a worktree has only ever been at commit, and holds
// nothing but that commit's files, ignored ones included.
func (r *Repo) Untouched(ctx context.Context, w Worktree, commit string) (bool, error) {
	logs, err := r.Reflogs(ctx, []string{w.HeadRef()})
	if err != nil || w.Head != commit || w.Locked || r.Operation(ctx, w) != "" {
		return false, err
	}
	for _, entry := range logs[w.HeadRef()] {
		if entry.ID != commit {
			return false, nil
		}
	}
	if !files.Exists(filepath.Join(w.AdminDir, "index")) { // its checkout was cut short
		others, err := r.others(ctx, w.Path, "--with-tree="+commit)
		return len(others) == 0, err
	}
	status, err := r.Status(ctx, w.Path)
	return len(status.Changed)+len(status.Untracked)+len(status.Ignored) == 0, err
}

// Detach takes a worktree off its branch. It touches no file.
func (r *Repo) Detach(ctx context.Context, dir string) error {
	return r.Git("update-ref", "--no-deref", "-m", "leave the branch", "HEAD", "HEAD").In(dir).Run(ctx)
}

// Reattach puts a detached worktree back on a branch that it left at a commit.
// The branch follows what was committed since, and it fails if the branch has moved.
func (r *Repo) Reattach(ctx context.Context, dir, branch, left string) error {
	const reason = "return to the branch"
	if err := r.Git("update-ref", "-m", reason, Heads+branch, "HEAD", left).In(dir).Run(ctx); err != nil {
		return err
	}
	return r.Git("symbolic-ref", "-m", reason, "HEAD", Heads+branch).In(dir).Run(ctx)
}
