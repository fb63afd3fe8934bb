package sweep

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

func (x *execution) removeWorktrees(ctx context.Context) {
	x.errs = x.prepareRemoval(ctx, entriesOf(x.going))
	included := x.includedFiles(ctx)
	worktrees, listErr := x.repo.Worktrees(ctx)
	folders := make([]string, len(x.going))
	for i, sub := range x.going {
		if sub.linked() {
			folders[i] = sub.Worktree
		}
	}
	busy := x.processHolds(ctx, folders)
	inParallel(len(x.going), func(i int) {
		sub := x.going[i]
		if x.errs[i] = errors.Join(x.errs[i], listErr, heldBy(busy[i])); x.errs[i] != nil || sub.Session == nil {
			return
		}
		if holder := sub.Session.Holder; holder != nil && proc.Identity(*holder).State() == proc.Running {
			x.errs[i] = errors.New("its holder is running")
		} else if sub.linked() {
			x.errs[i] = x.removeWorktree(ctx, sub, worktrees, included)
		}
	})
	// A process that entered a folder since the scan has been carried aside with it.
	for i, sub := range x.going {
		if folders[i] = ""; sub.linked() && x.errs[i] == nil {
			folders[i] = asidePath(sub, x.record.ID)
		}
	}
	for i, holds := range x.processHolds(ctx, folders) {
		x.errs[i] = errors.Join(x.errs[i], heldBy(holds))
	}
}

func heldBy(holds []Hold) error {
	if len(holds) == 0 {
		return nil
	}
	return errors.New(holds[0].Detail)
}

func (x *execution) removeWorktree(ctx context.Context, planned *subject, worktrees []git.Worktree, included func(string) bool) error {
	if !slices.Contains(worktrees, *planned.tree) {
		return errStirred
	}
	before, err := fingerprint(planned.Worktree, planned.tree.AdminDir)
	if err != nil {
		return err
	}
	now := *planned
	holds := append(x.inspect(ctx, &now), x.search(ctx, &now, included)...)
	holds = planned.despiteProvedHead(holds)
	if x.discard || planned.Stale {
		holds = despiteDiscard(holds)
	}
	if err := heldBy(holds); err != nil {
		return err
	}
	if !now.contents.missing {
		filtered, err := x.repo.FilteredFiles(ctx, now.Worktree)
		if now.contents.unseen = append(now.contents.unseen, filtered...); err != nil {
			return err
		}
	}
	// The fingerprint starts after the listing, so what the listing said is read once more.
	if same, err := x.repo.Unmoved(ctx, *planned.tree); err != nil || !same || !slices.Equal(now.contents.status.Staged, planned.contents.status.Staged) {
		return errors.Join(errStirred, err)
	}
	return x.bin(x.record.ID, now.Session.ID).takeApart(&now, x.record.ID, before)
}

// recheckBranches fails what has moved, has been checked out, or is needed by something that stays after all.
func (x *execution) recheckBranches(ctx context.Context) {
	refs, err := x.repo.Refs(ctx, git.Heads)
	worktrees, listErr := x.repo.Worktrees(ctx)
	needed := map[string]Hold{}
	for _, tree := range worktrees {
		for _, need := range worktreeNeeds(tree, false) {
			needed[need.branch] = need.hold
		}
	}
	for again := true; again; {
		again = false
		for i, sub := range x.going {
			switch hold, isNeeded := needed[sub.Branch]; {
			case x.errs[i] != nil:
			case err != nil || listErr != nil:
				x.errs[i] = errors.Join(err, listErr)
			case refs.Get(git.Heads+sub.Branch).ID != sub.Tip:
				x.errs[i] = errors.New("its branch moved during the sweep")
			case isNeeded && sub.Tip != "":
				x.errs[i] = errors.New(hold.Detail)
			default:
				continue
			}
			for _, need := range x.facts.needsOf(sub, x.Policy) {
				if _, known := needed[need.branch]; !known {
					needed[need.branch] = need.hold
					again = true
				}
			}
		}
	}
}
