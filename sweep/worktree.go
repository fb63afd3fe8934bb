package sweep

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// contents is what a look into a worktree found.
type contents struct {
	missing    bool // the folder is not there
	readable   bool
	status     git.Status
	submodules []string
	// unseen lists the tracked files that status does not compare byte for byte.
	unseen []string

	searched bool
	// saved lists the ignored files and the submodules, which go to the trash.
	saved []string
	// copies lists the ignored files that the main checkout has too.
	copies []string
}

func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(min(2*runtime.GOMAXPROCS(0), 16))
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // do returns nothing
}

// inspectAll returns the holds that each subject's worktree gives.
func (s *Sweeper) inspectAll(ctx context.Context, f *facts, subjects []*subject) [][]Hold {
	holds := make([][]Hold, len(subjects))
	inParallel(len(subjects), func(i int) {
		if sub := subjects[i]; sub.linked() {
			holds[i] = append(s.inspect(ctx, sub), s.teardownHolds(f, sub)...)
		}
	})
	return holds
}

// teardownHolds keeps a worktree whose teardown this sweep has no rule to run.
func (s *Sweeper) teardownHolds(f *facts, sub *subject) []Hold {
	needed := len(settings.Teardown.Value(f.config)) > 0 && !sub.FolderMissing
	//safety:false a session whose teardown nobody will run is held
	if needed && len(s.teardownRules()) == 0 {
		return []Hold{{
			Code:   CodeNoTeardown,
			Detail: settings.Teardown.Key + " is set, and this program does not run it",
			Remedy: "`git shepherd reap " + sub.Name() + "`",
		}}
	}
	return nil
}

// inspect makes the checks of a worktree that are about as quick as git status.
func (s *Sweeper) inspect(ctx context.Context, sub *subject) []Hold {
	tree, discard := sub.tree, "give it up with `git shepherd discard "+sub.Session.ID+"`"
	sub.contents = contents{missing: !files.Exists(tree.Path)}
	var holds []Hold
	if tree.Locked {
		holds = append(holds, lockHold(*tree))
	}
	if operation := s.repo.Operation(ctx, *tree); operation != "" {
		holds = append(holds, Hold{CodeOperation, "`git " + operation + "` is in progress", "finish it, or abort it"})
	}
	if tree.Branch == "" {
		if stranded, err := s.repo.OnlyHeadReaches(ctx, tree.Head); err != nil {
			holds = append(holds, failedCheck("its detached HEAD", err))
		} else if stranded {
			holds = append(holds, Hold{CodeDetached, "its detached HEAD has commits on no branch", "keep them with `git branch NAME " + git.Short(tree.Head) + "`, or " + discard})
		}
	}
	holds = append(holds, s.submoduleHolds(ctx, tree.AdminDir)...)
	switch {
	case sub.contents.missing:
		return append(holds, s.stagedHolds(ctx, sub)...)
	case git.LinkedGitDir(tree.Path) != tree.AdminDir:
		return append(holds, Hold{CodeBrokenLink, tree.Path + " is no longer linked to this repository", "`git worktree repair`, or move that folder away"})
	}
	if err := s.readContents(ctx, sub); err != nil {
		return append(holds, failedCheck("its worktree", err))
	}
	status := sub.contents.status
	if len(status.Changed) > 0 {
		holds = append(holds, Hold{CodeChanges, "uncommitted changes: " + some(status.Changed), "commit them, or " + discard})
	}
	if len(status.Untracked) > 0 {
		holds = append(holds, Hold{CodeUntracked, "files that git does not track: " + some(status.Untracked), "commit or remove that, or " + discard})
	}
	if len(status.ChangedSubmodules) > 0 {
		holds = append(holds, Hold{CodeSubmodule, "changes in the submodule " + some(status.ChangedSubmodules), "commit and push them, or undo them"})
	}
	return holds
}

// stagedHolds looks at the index of a worktree whose folder is gone.
func (s *Sweeper) stagedHolds(ctx context.Context, sub *subject) []Hold {
	blobs, err := s.repo.StagedBlobs(ctx, *sub.tree)
	if err != nil {
		return []Hold{failedCheck("its index", err)}
	}
	if sub.contents.status.Staged = blobs; len(blobs) > 0 {
		return []Hold{{CodeChanges, "its folder is gone, but its index has staged changes", "bring the folder back, or give it up with `git shepherd discard " + sub.Session.ID + "`"}}
	}
	return nil
}

func (s *Sweeper) readContents(ctx context.Context, sub *subject) (err error) {
	c := &sub.contents
	if c.status, err = s.repo.Status(ctx, sub.Worktree); err != nil {
		return err
	}
	if !s.repo.PlainIndex(sub.tree.AdminDir) {
		err = s.readIndex(ctx, sub.Worktree, "", c)
	}
	c.readable = err == nil
	return err
}

// readIndex finds the submodules, and the edits that skip-worktree and assume-unchanged hide.
func (s *Sweeper) readIndex(ctx context.Context, root, submodule string, c *contents) error {
	dir := filepath.Join(root, submodule)
	entries, err := s.repo.IndexEntries(ctx, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := submodule + entry.Path
		switch {
		case entry.Mode == git.ModeSubmodule && files.Exists(filepath.Join(root, path, ".git")):
			c.submodules = append(c.submodules, path)
			if err := s.readIndex(ctx, root, path+"/", c); err != nil {
				return err
			}
		case entry.Mode == git.ModeSubmodule:
			if inside, _ := os.ReadDir(filepath.Join(root, path)); len(inside) > 0 {
				c.status.Untracked = append(c.status.Untracked, path+"/")
			}
		case (entry.SkipWorktree || entry.AssumeUnchanged) && files.Exists(filepath.Join(root, path)):
			edited, err := s.repo.Edited(ctx, dir, entry)
			if err != nil {
				return err
			}
			if edited {
				c.status.Changed = append(c.status.Changed, path)
			}
			c.unseen = append(c.unseen, path)
		}
	}
	return nil
}

// submoduleHolds checks the repositories of a worktree's submodules, which live in its git folder.
func (s *Sweeper) submoduleHolds(ctx context.Context, adminDir string) []Hold {
	var holds []Hold
	for _, dir := range git.SubmoduleRepos(adminDir) {
		name := strings.TrimPrefix(filepath.ToSlash(dir), filepath.ToSlash(adminDir)+"/modules/")
		if private, err := s.repo.HasPrivateCommits(ctx, dir); err != nil {
			holds = append(holds, failedCheck("the submodule "+name, err))
		} else if private {
			holds = append(holds, Hold{CodeSubmodule, "the submodule " + name + " has stashes, or commits on none of its remotes", "push them, or drop them"})
		}
	}
	return holds
}
