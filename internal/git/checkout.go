package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// AddWorktree registers an empty worktree on a branch, and marks it as a session's.
func (r *Repo) AddWorktree(ctx context.Context, dir, branch, session string) error {
	if err := r.Git("worktree", "add", "--quiet", "--no-checkout", "--", dir, branch).Run(ctx); err != nil {
		return err
	}
	return markAt(dir, session)
}

func markAt(dir, session string) error {
	admin := LinkedGitDir(dir)
	if admin == "" {
		return fmt.Errorf("%s is not a worktree", dir)
	}
	return Mark(admin, session)
}

// Populate checks out a new worktree's files, and runs the user's post-checkout hook as git would.
func (r *Repo) Populate(ctx context.Context, dir, head string) error {
	if err := r.Porcelain("reset", "--hard", "--quiet", "--no-recurse-submodules").In(dir).Run(ctx); err != nil {
		return err
	}
	hook := r.Porcelain("hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(head)), head, "1").In(dir)
	hook.env = Environ()
	if err := hook.Run(ctx); err != nil {
		return fmt.Errorf("the post-checkout hook failed (%w); mend it, and start again", err)
	}
	return nil
}

// FinishWorktree completes a worktree whose making was cut short. It overwrites no file.
func (r *Repo) FinishWorktree(ctx context.Context, dir, session string) error {
	if err := markAt(dir, session); err != nil {
		return err
	}
	admin := LinkedGitDir(dir)
	if readLine(admin, "locked") == "initializing" {
		_ = os.Remove(filepath.Join(admin, "locked")) // if it stays, it is reported as a lock
	}
	if !files.Exists(filepath.Join(admin, "index")) {
		if lock, err := os.Stat(filepath.Join(admin, "index.lock")); err == nil && time.Since(lock.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(admin, "index.lock")) // if it stays, git says so
		}
		if err := r.Git("read-tree", "HEAD").In(dir).Run(ctx); err != nil {
			return err
		}
	}
	return r.CheckOutMissing(ctx, dir, nil)
}

// CurrentBranch returns the branch of the worktree that Open was called in, or "HEAD".
func (r *Repo) CurrentBranch(ctx context.Context) string {
	ref, _ := r.Git("symbolic-ref", "--quiet", "HEAD").at(r.GitDir).Line(ctx)
	if branch, ok := strings.CutPrefix(ref, Heads); ok {
		return branch
	}
	return "HEAD"
}

// CheckOutMissing writes the files of dir's index that are not on disk, but for
// those in except. It overwrites nothing.
func (r *Repo) CheckOutMissing(ctx context.Context, dir string, except map[string]bool) error {
	entries, err := r.IndexEntries(ctx, dir)
	if err != nil {
		return err
	}
	var missing []string
	for _, entry := range entries {
		_, err := os.Lstat(filepath.Join(dir, entry.Path))
		if os.IsNotExist(err) && !entry.SkipWorktree && !entry.Unmerged && !except[entry.Path] {
			missing = append(missing, entry.Path)
		}
	}
	// A file cut short by a full disk would pass for an edit, so none is written in its place.
	const stage = ".shepherd-checkout"
	if err := os.RemoveAll(filepath.Join(dir, stage)); err != nil || len(missing) == 0 {
		return err
	}
	defer os.RemoveAll(filepath.Join(dir, stage))
	err = r.Porcelain("checkout-index", "--prefix="+stage+"/", "-z", "--stdin").In(dir).Stdin([]byte(strings.Join(missing, "\x00") + "\x00")).Run(ctx)
	for i := 0; err == nil && i < len(missing); i++ {
		target := filepath.Join(dir, missing[i])
		if err = os.MkdirAll(filepath.Dir(target), 0o777); err == nil && !files.Exists(target) {
			err = os.Rename(filepath.Join(dir, stage, missing[i]), target)
		}
	}
	if err == nil {
		_ = r.Porcelain("update-index", "-q", "--refresh").In(dir).Run(ctx) // it only makes the next status quicker
	}
	return err
}
