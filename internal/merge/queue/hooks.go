package queue

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// commitWithHooks makes the result with `git commit`, whose hooks may change it or refuse it.
func (m *merge) commitWithHooks(ctx context.Context, commit git.NewCommit) error {
	m.Progress("running the commit hooks")
	if err := m.checkOut(ctx, commit.Parent, commit.Tree); err != nil {
		return err
	}
	lent, err := m.lendIgnoredFiles(ctx)
	if err != nil {
		return err
	}
	m.result, err = m.repo.CommitIn(ctx, m.checkout, commit, insideVar+"="+m.repo.CommonDir)
	if err != nil {
		return commitRefusal(err)
	}
	m.changedByHooks, err = m.repo.ChangedPaths(ctx, commit.Tree, m.result)
	if err != nil {
		return err
	}
	committed := slices.DeleteFunc(slices.Clone(m.changedByHooks), func(name string) bool { return !lent[name] })
	if len(committed) > 0 {
		return &Stop{
			Reason: CommitRefused,
			Detail: "a hook added files to the commit that are ignored in its worktree",
			Remedy: "have " + m.base.branch + " ignore those too, or remove them, and merge again",
			Paths:  committed,
		}
	}
	return nil
}

// lendIgnoredFiles links the ignored files of the session's worktree into the temporary one, and returns
// their names. Hooks often live there, as husky's do, or need tools that were installed there.
func (m *merge) lendIgnoredFiles(ctx context.Context) (map[string]bool, error) {
	lender := cmp.Or(m.source, m.base.checkout)
	if lender == nil {
		return nil, nil
	}
	ignored := m.ignored
	if m.source == nil {
		status, err := m.repo.Status(ctx, lender.Path)
		if err != nil {
			return nil, err
		}
		ignored = status.Ignored
	}
	lent := map[string]bool{}
	for _, name := range withFoldersOpened(lender.Path, ignored) {
		if files.Exists(filepath.Join(m.checkout, name)) {
			continue // The result has a file of its own there.
		}
		if err := lend(filepath.Join(lender.Path, name), filepath.Join(m.checkout, name)); err != nil {
			return nil, err
		}
		lent[name] = true
	}
	return lent, nil
}

// withFoldersOpened puts a folder's entries in its place, since an ignore pattern for a folder does not match a link.
func withFoldersOpened(root string, names []string) []string {
	var opened []string
	for _, name := range names {
		if !strings.HasSuffix(name, "/") {
			opened = append(opened, name)
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(root, name)) // A hook that needs the folder says so.
		for _, entry := range entries {
			opened = append(opened, name+entry.Name())
		}
	}
	return opened
}

func lend(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if filepath.Base(from) != ".gitignore" {
		return os.Symlink(from, to)
	}
	// Folders such as .venv ignore themselves, and git reads no .gitignore through a link.
	patterns, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, patterns, 0o666)
}
