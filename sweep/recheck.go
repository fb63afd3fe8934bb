package sweep

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// People and agents do not take the sweep's lock, so each item is checked again just before it goes.

var errChanged = errors.New("its worktree changed during the sweep")

// removeWorktrees takes apart each worktree that still has no hold.
func (x *execution) removeWorktrees(ctx context.Context) {
	pending := x.pending()
	for i, err := range x.prepareRemoval(ctx, entriesOf(subjectsOf(pending))) {
		pending[i].err = err
	}
	x.failBusy(ctx, func(r *removal) string { return r.Worktree })

	sessions := filter(x.pending(), func(r *removal) bool { return r.isSession() })
	if len(sessions) == 0 {
		return
	}
	worktrees, listErr := x.repo.Worktrees(ctx)
	included := x.includedFiles(ctx)
	inParallel(len(sessions), func(i int) {
		switch r := sessions[i]; {
		case listErr != nil:
			r.err = listErr
		case holderRuns(r.Session):
			r.err = errors.New("its holder is running")
		case !r.linked():
			// It has no worktree to remove.
		case !slices.Contains(worktrees, *r.tree):
			r.err = errChanged
		default:
			r.err = x.removeWorktree(ctx, r, included)
		}
	})
	// A process that entered a folder since the first scan has been carried aside with it.
	x.failBusy(ctx, func(r *removal) string { return asidePath(r.subject, x.record.ID) })
}

// failBusy fails each removal that has a worktree, if a process works in the folder that folderOf gives for it.
func (x *execution) failBusy(ctx context.Context, folderOf func(*removal) string) {
	linked := filter(x.pending(), func(r *removal) bool { return r.linked() })
	folders := make([]string, len(linked))
	for i, r := range linked {
		folders[i] = folderOf(r)
	}
	for i, holds := range x.processHolds(ctx, folders) {
		//safety:false processes are scanned again
		if len(holds) > 0 {
			linked[i].err = errors.New(holds[0].Detail)
		}
	}
}

func (x *execution) removeWorktree(ctx context.Context, planned *removal, included func(string) bool) error {
	before, err := fingerprint(planned.Worktree, planned.tree.AdminDir)
	if err != nil {
		return err
	}
	now := *planned.subject
	now.found = nil
	holds := x.inspect(ctx, &now)
	holds = append(holds, x.search(ctx, &now, included)...)
	holds = planned.despiteProvedHead(holds)
	if planned.discarded {
		holds = despiteDiscard(holds)
	}
	//safety:false a worktree is checked again
	if len(holds) > 0 {
		return errors.New(holds[0].Detail)
	}
	if err := x.saveWhatGitLacks(ctx, &now); err != nil {
		return err
	}

	// The fingerprint starts after the worktrees were listed, so what the listing said is read once more.
	unmoved, err := x.repo.Unmoved(ctx, *planned.tree)
	if err != nil {
		return err
	}
	// The record keeps only the blobs that were staged when the plan was made.
	if !unmoved || !slices.Equal(now.contents.status.Staged, planned.contents.status.Staged) {
		return errChanged
	}
	return x.takeApart(&now, x.record.ID, before)
}

// saveWhatGitLacks adds to the files to be saved each tracked one that undo could not check out as it is.
func (x *execution) saveWhatGitLacks(ctx context.Context, sub *subject) error {
	c := &sub.contents
	var restorable []git.IndexEntry
	for _, entry := range c.tracked {
		if entry.SkipWorktree || entry.Unmerged {
			c.saved = append(c.saved, entry.Path)
		} else {
			restorable = append(restorable, entry)
		}
	}
	differing, inLFS, err := x.verify(ctx, sub.Worktree, restorable)
	if err != nil {
		return err
	}
	//safety:false discard saves changes
	if len(differing) > 0 {
		c.saved = append(c.saved, differing...)
	}
	for _, pointer := range inLFS {
		if err := x.keepLFS(x.record.ID, pointer); err != nil {
			return err
		}
	}
	return nil
}

// recheckBranches fails what has moved, has been checked out, or is needed by something that stays after all.
func (x *execution) recheckBranches(ctx context.Context) {
	refs, refsErr := x.repo.Refs(ctx, git.Heads)
	worktrees, listErr := x.repo.Worktrees(ctx)
	for _, r := range x.pending() {
		switch {
		case refsErr != nil || listErr != nil:
			r.err = errors.Join(refsErr, listErr)
		case refs.Get(git.Heads+r.Branch).ID != r.Tip:
			r.err = errors.New("its branch moved during the sweep")
		}
	}

	var needs []need
	// The worktrees that were taken apart are no longer listed.
	for _, tree := range worktrees {
		needs = append(needs, worktreeNeeds(tree, false)...)
	}
	byBranch := map[string][]*removal{}
	for _, r := range x.removals {
		if r.err != nil {
			needs = append(needs, x.facts.needsOf(r.subject, x.Policy)...)
		} else if r.Tip != "" {
			byBranch[r.Branch] = append(byBranch[r.Branch], r)
		}
	}
	for len(needs) > 0 {
		need := needs[0]
		needs = needs[1:]
		for _, r := range byBranch[need.branch] {
			//safety:false a branch is checked again
			if r.err == nil {
				r.err = errors.New(need.hold.Detail)
				needs = append(needs, x.facts.needsOf(r.subject, x.Policy)...)
			}
		}
	}
}
