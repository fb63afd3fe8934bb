package conflict

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// work is what one session would bring to a merge.
type work struct {
	sweep.Entry
	// targets are the branches that it will be merged into. The first is the one that it is measured from.
	targets []target
	// start is the commit after which the work is the session's own.
	start string
	// startLanded marks a start whose content the base has, though not its commits.
	startLanded bool
	// carriesParent marks a start that is a commit of its parent's, which has not landed.
	carriesParent bool

	worktree    git.Worktree
	uncommitted []git.PathChange
	footprint   footprint
	// commit has all of the work. It is empty until a merge needs it.
	commit string
	// rebased is nil until a conflict with other work needs it.
	rebased *rebased
	// err is set if the work could not be read.
	err error
}

// target is a branch that work will be merged into.
type target struct {
	name string
	tip  string
	// verdict is that on the session's tip.
	verdict landed.Result
}

// mergeBase is "" for a tip that shares no history with the target.
func (t target) mergeBase() string {
	if t.verdict.Proof == landed.ByAncestor {
		return t.verdict.Tip
	}
	return t.verdict.MergeBase
}

// mayHaveUncommitted goes by the plan's holds, so that a clean worktree is not read a second time.
// A plan does not look into the main checkout.
func mayHaveUncommitted(entry sweep.Entry, root string) bool {
	return entry.Has(sweep.CodeChanges) || entry.Has(sweep.CodeUntracked) || entry.Worktree == root
}

// readWork describes each of this clone's sessions that has something left to merge.
func readWork(ctx context.Context, manager *session.Manager, entries []sweep.Entry) ([]*work, error) {
	var all []*work
	for _, entry := range entries {
		if entry.Session == nil || entry.Session.Foreign || entry.Tip == "" {
			continue
		}
		unlanded := !entry.Landed.Verdict.Proved()
		if unlanded || mayHaveUncommitted(entry, manager.Repo.Root) {
			base := target{name: entry.Base, tip: entry.BaseTip, verdict: entry.Landed}
			all = append(all, &work{Entry: entry, targets: []target{base}})
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	if err := addLocalBases(ctx, manager.Repo, all); err != nil {
		return nil, err
	}
	if err := readUncommitted(ctx, manager.Repo, all); err != nil {
		return nil, err
	}
	inParallel(all, func(w *work) {
		if w.err == nil {
			w.err = w.findStart(ctx, manager, entries)
		}
	})
	return all, nil
}

// addLocalBases adds the local branch of a remote's base where it has commits of its own, as after a merge here.
func addLocalBases(ctx context.Context, repo *git.Repo, all []*work) error {
	byBase := map[string][]*work{}
	for _, w := range all {
		byBase[w.Base] = append(byBase[w.Base], w)
	}
	for name, group := range byBase {
		local, err := repo.LocalSideOf(ctx, name)
		if err != nil {
			return err
		}
		if local.ID == "" || local.ID == group[0].BaseTip {
			continue
		}
		if err := addLocalBase(ctx, repo, local, group); err != nil {
			return err
		}
	}
	return nil
}

func addLocalBase(ctx context.Context, repo *git.Repo, local git.Base, group []*work) error {
	ahead, behind := repo.AheadBehind(ctx, local.ID, group[0].BaseTip)
	if ahead <= 0 {
		return nil
	}
	tips := make([]string, len(group))
	for i, w := range group {
		tips[i] = w.Tip
	}
	request := landed.Request{Dir: repo.CommonDir, Bases: []string{local.ID}, Tips: tips, Cache: true}
	verdicts, err := landed.Judge(ctx, request)
	if err != nil {
		return err
	}
	for i, w := range group {
		side := target{name: local.Name(), tip: local.ID, verdict: verdicts[i]}
		if behind == 0 {
			w.targets = []target{side} // It has all that the remote's has.
		} else {
			w.targets = append(w.targets, side)
		}
	}
	return nil
}

func readUncommitted(ctx context.Context, repo *git.Repo, all []*work) error {
	dirty := slices.DeleteFunc(slices.Clone(all), func(w *work) bool { return !mayHaveUncommitted(w.Entry, repo.Root) })
	if len(dirty) == 0 {
		return nil
	}
	worktrees, err := repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	inParallel(dirty, func(w *work) {
		i := slices.IndexFunc(worktrees, func(tree git.Worktree) bool { return tree.Path == w.Worktree })
		// In the middle of a rebase or a merge, the files are not the session's own work.
		if i < 0 || worktrees[i].Head != w.Tip || repo.Operation(ctx, worktrees[i]) != "" {
			return
		}
		w.worktree = worktrees[i]
		w.uncommitted, w.err = uncommittedIn(ctx, repo, w.Worktree)
	})
	return nil
}

// maxUntrackedSize keeps a stray data set or disk image from being read at every list.
const maxUntrackedSize = 32 << 20

func uncommittedIn(ctx context.Context, repo *git.Repo, dir string) ([]git.PathChange, error) {
	status, err := repo.Status(ctx, dir)
	if err != nil {
		return nil, err
	}
	var changes []git.PathChange
	for _, path := range status.Changed {
		// The status does not say which files are new, and taking too many for new only costs a merge.
		info, err := os.Lstat(filepath.Join(dir, path))
		isFile := err == nil && !info.IsDir()
		changes = append(changes, git.PathChange{Path: path, Added: isFile, Deleted: !isFile})
	}
	for _, path := range status.Untracked {
		info, err := os.Lstat(filepath.Join(dir, path))
		if err == nil && !info.IsDir() && info.Size() <= maxUntrackedSize {
			changes = append(changes, git.PathChange{Path: path, Added: true})
		}
	}
	return changes, nil
}

func (w *work) findStart(ctx context.Context, manager *session.Manager, entries []sweep.Entry) error {
	base := w.targets[0]
	w.start = base.mergeBase()
	switch {
	case w.start == "" || base.verdict.Verdict == landed.Unknown:
		return fmt.Errorf("it cannot be compared with %s: %s", base.name, base.verdict.Reason)
	case base.verdict.Verdict.Proved():
		w.startLanded = w.start != w.Tip
		w.start = w.Tip
		return nil
	}
	fork, err := manager.ForkOf(ctx, w.Entry, entries, base.tip)
	switch {
	case err != nil || fork.Commit == "":
	case !fork.Landed:
		w.start = manager.Repo.JoinStarts(ctx, fork.Commit, w.start)
		w.carriesParent = true
	case fork.Shared == fork.Commit, fork.Superseded:
		w.start = fork.Commit
		w.startLanded = true
	}
	return err
}

func (w *work) conflictWith(base target, paths []string) Conflict {
	conflict := Conflict{
		Session:     w.Name(),
		With:        base.name,
		WithBase:    true,
		Paths:       paths,
		Uncommitted: len(w.uncommitted) > 0,
	}
	if w.startLanded {
		conflict.LandedUpTo = w.start
	}
	return conflict
}

// snapshot gives the work a commit that has its uncommitted part too.
func (w *work) snapshot(ctx context.Context, scratch *git.Repo) {
	if w.commit != "" || w.err != nil {
		return
	}
	if len(w.uncommitted) == 0 {
		w.commit = w.Tip
		return
	}
	paths := make([]string, len(w.uncommitted))
	for i, change := range w.uncommitted {
		paths[i] = change.Path
	}
	w.commit, w.err = scratch.Snapshot(ctx, w.worktree, paths)
}
