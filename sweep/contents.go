package sweep

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// contents is what looking into a worktree found.
type contents struct {
	// missing reports that the folder is not there, and readable that inspect has read it.
	missing    bool
	readable   bool
	status     git.Status
	submodules []string

	searched bool
	// tracked has the index entries whose files are on disk, and absent the paths of the others.
	tracked []git.IndexEntry
	absent  []string
	// saved lists the files and folders that go to the trash, because git does not have them.
	saved []string
	// copies lists the included files that are the same as in the main checkout.
	copies []string
}

func (s *Sweeper) readContents(ctx context.Context, sub *subject) error {
	index := s.repo.SummarizeIndex(sub.tree.AdminDir)
	status, err := s.statusOf(ctx, *sub.tree, index)
	if err != nil {
		return err
	}
	status, err = s.repo.IgnoreClutter(ctx, sub.Worktree, status, s.isClutter)
	if err != nil {
		return err
	}
	sub.contents.status = status
	sub.Dirty = len(status.Changed)+len(status.Untracked) > 0
	if index.Plain {
		return nil
	}
	return s.readIndex(ctx, sub.Worktree, "", &sub.contents)
}

func (s *Sweeper) statusOf(ctx context.Context, tree git.Worktree, index git.IndexSummary) (git.Status, error) {
	//safety:true a sweep reads the real index
	if s.onlyShows {
		return s.repo.QuickStatus(ctx, tree, index)
	}
	return s.repo.Status(ctx, tree.Path)
}

// isClutter reports that an untracked file is as good as ignored. It is a file
// manager's, or a link such as node_modules, which the pattern "node_modules/" does not match.
func (s *Sweeper) isClutter(root, name string) bool {
	switch {
	case git.IsFileManagers(name):
		return true
	case s.Policy.disposable(path.Base(name)):
		_, err := os.Readlink(filepath.Join(root, name))
		return err == nil
	}
	return false
}

// readIndex finds the submodules, and the edits that skip-worktree and assume-unchanged hide.
// Prefix is "" for the worktree's own index, or else a submodule's path and a slash.
func (s *Sweeper) readIndex(ctx context.Context, root, prefix string, c *contents) error {
	dir := filepath.Join(root, prefix)
	entries, err := s.repo.IndexEntries(ctx, dir)
	if err != nil {
		return err
	}
	var unwatched []git.IndexEntry
	for _, entry := range entries {
		switch {
		case entry.Mode == git.ModeSubmodule:
			if err := s.readSubmodule(ctx, root, prefix+entry.Path, c); err != nil {
				return err
			}
		//safety:false hidden edits hold it
		case entry.SkipWorktree || entry.AssumeUnchanged:
			unwatched = append(unwatched, entry)
		}
	}
	edited, err := s.repo.Edited(ctx, dir, unwatched)
	for _, name := range edited {
		c.status.Changed = append(c.status.Changed, prefix+name)
	}
	return err
}

func (s *Sweeper) readSubmodule(ctx context.Context, root, name string, c *contents) error {
	if files.Exists(filepath.Join(root, name, ".git")) {
		c.submodules = append(c.submodules, name)
		return s.readIndex(ctx, root, name+"/", c)
	}
	// Git does not look into the folder of a submodule that is not checked out.
	if inside, _ := os.ReadDir(filepath.Join(root, name)); len(inside) > 0 {
		c.status.Untracked = append(c.status.Untracked, name+"/")
	}
	return nil
}
