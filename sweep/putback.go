package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// putBack reverses takeApart, from any point in it. If the folder has since been
// removed, the tracked files are still to be checked out. It overwrites nothing.
func (b bin) putBack(ctx context.Context, repo *git.Repo, m *manifest) error {
	path, dir := string(m.Path), string(m.Path)
	if files.Exists(string(m.Aside)) {
		dir = string(m.Aside)
	}
	if files.Exists(b.admin()) {
		if err := b.relink(repo, m, dir); err != nil {
			return err
		}
	}
	if m.Missing {
		return nil
	}
	if !files.Exists(filepath.Join(dir, ".git")) {
		return fmt.Errorf("%s is no longer a worktree; its saved files are in %s", path, b.files())
	}
	left, err := merge(b.files(), dir)
	if err == nil && dir != path {
		var more []string
		more, err = merge(dir, path)
		left = append(left, more...)
	}
	if err == nil {
		err = repo.RelinkSubmodules(ctx, path, m.adminDir(repo))
	}
	if err == nil && len(left) > 0 {
		err = &leftBehind{left}
	}
	return err
}

// leftBehind names saved files whose places have been taken.
type leftBehind struct{ paths []string }

func (e *leftBehind) Error() string {
	return "newer files are in the way of " + some(e.paths) + "; compare and move that by hand"
}

// relink returns the worktree's git folder to the repository.
func (b bin) relink(repo *git.Repo, m *manifest, dir string) error {
	if err := b.checkPlace(repo, m); err != nil {
		return err
	}
	if files.Exists(m.adminDir(repo)) {
		m.Admin += rawText("-" + filepath.Base(string(b)))
		if err := b.write(*m); err != nil {
			return err
		}
	}
	admin := m.adminDir(repo)
	if !m.Missing && git.LinkedGitDir(dir) != admin {
		if err := files.Write(filepath.Join(dir, ".git"), []byte("gitdir: "+admin+"\n"), 0o644); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(admin), 0o777); err != nil {
		return err
	}
	// A git gc that was at work when the folder moved could not take its locks back.
	for _, lock := range []string{"HEAD.lock", "logs/HEAD.lock"} {
		_ = os.Remove(filepath.Join(b.admin(), lock))
	}
	return os.Rename(b.admin(), admin)
}

// checkPlace refuses a worktree's old path if something else is there now.
func (b bin) checkPlace(repo *git.Repo, m *manifest) error {
	if m.Missing || files.Exists(string(m.Aside)) || !files.Exists(b.admin()) {
		return nil
	}
	path, admin := string(m.Path), m.adminDir(repo)
	inside, err := os.ReadDir(path)
	halfRestored := len(inside) == 1 && git.LinkedGitDir(path) == admin && !files.Exists(admin)
	if os.IsNotExist(err) || err == nil && (len(inside) == 0 || halfRestored) {
		return nil
	}
	return fmt.Errorf("%s is in use; move it away, and undo again", path)
}

// restore brings back a worktree that was removed. It returns the copies that the main checkout no longer has.
func (b bin) restore(ctx context.Context, repo *git.Repo, m *manifest) (absent []string, err error) {
	if err := b.putBack(ctx, repo, m); err != nil {
		return nil, err
	}
	if repo.MendIndex(ctx, m.adminDir(repo)); m.Missing {
		return nil, nil
	}
	deleted := map[string]bool{}
	for _, name := range m.Deleted {
		deleted[string(name)] = true
	}
	if err := repo.CheckOutMissing(ctx, string(m.Path), deleted); err != nil {
		return nil, err
	}
	for _, name := range m.Copies {
		switch from, to := filepath.Join(repo.Root, string(name)), filepath.Join(string(m.Path), string(name)); {
		case files.Exists(to):
		case !files.Exists(from):
			absent = append(absent, string(name))
		default:
			if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), copyWhole(from, to)); err != nil {
				return nil, err
			}
		}
	}
	return absent, nil
}
