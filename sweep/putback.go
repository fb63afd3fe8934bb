package sweep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// putBack reverses takeApart, from any point in it. If the folder has since been
// deleted, the tracked files are still to be checked out. It overwrites nothing,
// and returns the saved files whose places have been taken.
func (s *Sweeper) putBack(ctx context.Context, b bin, m *manifest) (left []string, err error) {
	path := string(m.Path)
	dir := path
	if files.Exists(string(m.Aside)) {
		dir = string(m.Aside)
	}
	if files.Exists(b.admin()) {
		if err := s.relink(b, m, dir); err != nil {
			return nil, err
		}
	}
	if m.Missing {
		return nil, nil
	}
	if !files.Exists(filepath.Join(dir, ".git")) {
		return nil, fmt.Errorf("%s is no longer a worktree; its saved files are in %s", path, b.files())
	}
	left, err = merge(b.files(), dir)
	if err != nil {
		return nil, err
	}
	if dir != path {
		more, err := merge(dir, path)
		if err != nil {
			return nil, err
		}
		left = append(left, more...)
	}
	return left, s.repo.RelinkSubmodules(ctx, path, m.adminDir(s.repo))
}

// errInTheWay names the saved files that putBack left, or is nil.
func errInTheWay(left []string) error {
	if len(left) == 0 {
		return nil
	}
	return fmt.Errorf("newer files are in the way of %s; compare and move that by hand", some(left))
}

// relink returns the worktree's git folder to the repository, and links it with dir.
func (s *Sweeper) relink(b bin, m *manifest, dir string) error {
	if err := s.checkPlace(b, m); err != nil {
		return err
	}
	if files.Exists(m.adminDir(s.repo)) {
		// Another worktree has taken its name.
		m.Admin += rawText("-" + filepath.Base(string(b)))
	}
	m.Root = rawText(s.repo.Root)
	if err := manifestFormat.Write(b.manifest(), m); err != nil {
		return err
	}
	admin := m.adminDir(s.repo)
	if !m.Missing {
		if err := git.LinkWorktree(dir, admin); err != nil {
			return err
		}
		if err := git.SetWorktreePath(b.admin(), string(m.Path)); err != nil {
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

// checkPlace refuses a worktree's path if something else is there now, or if its drive seems to be away.
func (s *Sweeper) checkPlace(b bin, m *manifest) error {
	if m.Missing || files.Exists(string(m.Aside)) || !files.Exists(b.admin()) {
		return nil
	}
	path := string(m.Path)
	parent := filepath.Dir(path)
	if !files.Exists(filepath.Dir(parent)) && !files.Within(path, s.repo.Root) {
		return fmt.Errorf("%s is not there; bring its drive back, or `mkdir -p %s`, and undo again",
			parent, quote(parent))
	}
	admin := m.adminDir(s.repo)
	inside, err := os.ReadDir(path)
	// An undo that was cut short may have written the link, and nothing else.
	onlyOurLink := len(inside) == 1 && git.LinkedGitDir(path) == admin && !files.Exists(admin)
	free := os.IsNotExist(err) || (err == nil && len(inside) == 0)
	//safety:true undo overwrites no folder
	if free || onlyOurLink {
		return nil
	}
	return fmt.Errorf("%s is in use; move it away, and undo again", path)
}

// restoreWorktree brings back a worktree that was removed, as far as it can.
func (s *Sweeper) restoreWorktree(ctx context.Context, b bin, m *manifest, item *RestoredItem) error {
	left, err := s.putBack(ctx, b, m)
	if err != nil {
		return err
	}
	s.repo.MendIndex(ctx, string(m.Path), m.adminDir(s.repo))
	if m.Missing {
		return nil
	}
	for i := range m.Copies {
		if err := s.restoreCopy(b, m, i, item); err != nil {
			return err
		}
	}
	deleted := map[string]bool{}
	for _, name := range m.Deleted {
		deleted[string(name)] = true
	}
	if err := s.repo.CheckOutMissing(ctx, string(m.Path), deleted); err != nil {
		return fmt.Errorf("its saved files are back, but not all tracked ones: %w; mend that, and undo again", err)
	}
	return errInTheWay(left)
}

// restoreCopy brings back one of the manifest's included files, from the bin or else from the main checkout.
func (s *Sweeper) restoreCopy(b bin, m *manifest, i int, item *RestoredItem) error {
	name := string(m.Copies[i])
	to := filepath.Join(string(m.Path), name)
	original := filepath.Join(s.repo.Root, name)
	if files.Exists(to) {
		return nil
	}
	hasSum := i < len(m.Sums)
	if hasSum && files.Exists(b.copyOf(m.Sums[i])) {
		return copyInto(b.copyOf(m.Sums[i]), to)
	}
	sum, _ := files.Checksum(original) // "" if the main checkout has no such file
	//safety:false undo brings back no other content
	if sum == "" || (hasSum && sum != m.Sums[i]) {
		item.Absent = append(item.Absent, name)
		return nil
	}
	if !hasSum {
		item.Unchecked = append(item.Unchecked, name)
	}
	return copyInto(original, to)
}
