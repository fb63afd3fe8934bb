package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// AddWorktree registers an empty worktree on a branch, and marks it as a session's.
//
// A `git gc` that runs at the same time may prune the new git folder, since for a
// moment it looks abandoned. The worktree is then added again.
func (r *Repo) AddWorktree(ctx context.Context, dir, branch, session string) error {
	const tries = 5
	var err error
	for range tries {
		err = r.Git("worktree", "add", "--quiet", "--no-checkout", "--", dir, branch).
			Config(r.hookSwitches(ctx)...).Run(ctx)
		if err == nil {
			err = dropIfPruned(dir)
		}
		if !errors.Is(err, ErrFolderPruned) && !errors.Is(err, errWorktreeHalfMade) {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := markAt(dir, session); err != nil {
		return err
	}
	return errors.Join(r.shareGitCryptKeys(dir), r.noteCheckout())
}

// dropIfPruned takes back a worktree that git has just added, if its git folder is no longer whole.
func dropIfPruned(dir string) error {
	admin := LinkedGitDir(dir)
	missing := func(name string) bool { return !files.Exists(filepath.Join(admin, name)) }
	if admin == "" || !slices.ContainsFunc([]string{"gitdir", "commondir", "HEAD"}, missing) {
		return nil
	}
	if err := errors.Join(os.RemoveAll(admin), os.Remove(filepath.Join(dir, ".git"))); err != nil {
		return err
	}
	return ErrFolderPruned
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
	config, err := r.Config(ctx)
	if err != nil {
		return err
	}
	checkOut := r.Porcelain("reset", "--hard", "--quiet", "--no-recurse-submodules").In(dir)
	if config.Get("checkout.workers") == "" {
		checkOut.Config("checkout.workers=0") // one for each core, in place of one in all
	}
	if err := checkOut.Run(ctx); err != nil {
		return err
	}
	noCommit := strings.Repeat("0", len(head))
	if err := r.userHook(dir, "post-checkout", "--", noCommit, head, "1").Run(ctx); err != nil {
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
		lock := filepath.Join(admin, "index.lock")
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(lock) // if it stays, git says so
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
	return r.CheckOutPaths(ctx, dir, missing)
}

// CheckOutPaths writes some files of dir's index. It overwrites nothing.
func (r *Repo) CheckOutPaths(ctx context.Context, dir string, missing []string) error {
	// A file cut short by a full disk would pass for an edit, so each is written aside and then moved.
	const stageName = ".shepherd-checkout"
	stage := filepath.Join(dir, stageName)
	if err := os.RemoveAll(stage); err != nil || len(missing) == 0 {
		return err
	}
	defer os.RemoveAll(stage)
	checkOut := r.Porcelain("checkout-index", "--prefix="+stageName+"/", "-z", "--stdin").In(dir).stdinPaths(missing)
	if err := checkOut.Run(ctx); err != nil {
		return err
	}
	for _, name := range missing {
		err := files.MoveIfFree(filepath.Join(stage, name), filepath.Join(dir, name))
		if err != nil && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	_ = r.Porcelain("update-index", "-q", "--refresh").In(dir).Run(ctx) // it only makes the next status quicker
	return nil
}
