package queue

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// refuseReverted stops an entry that counts on an earlier merge of its own, which the base has taken out
// since. Git never brings the same commits in twice, so this merge would leave that work out in silence.
func (m *merge) refuseReverted(ctx context.Context) error {
	if m.base.tip == "" || m.isOnTopOfBase() {
		return nil
	}
	ref := git.Heads + m.base.branch
	logs, err := m.repo.Reflogs(ctx, []string{ref})
	if err != nil {
		return err
	}
	merges := slices.DeleteFunc(mergesIn(logs[ref]), func(earlier recordedMerge) bool {
		return earlier.work.Name != m.entry.Name() || !m.countsOn(ctx, earlier)
	})
	for _, earlier := range merges {
		if m.baseTookOut(ctx, earlier.move) && !m.lacks(ctx, m.entry.Tip, earlier.move) {
			span := git.Short(earlier.from) + ".." + git.Short(earlier.to)
			// What a later merge brought in must not be rebased either.
			goOn := "git rebase --onto " + display.Quote(m.ontoName()) + " " + git.Short(merges[0].work.Tip)
			return &Stop{
				Reason: Reverted,
				Detail: "it was merged before, and " + m.base.branch + " has taken that work out again",
				Remedy: "to bring it back, run `git cherry-pick " + span + "` on " + display.Quote(m.base.branch) +
					"; to go on without it, run `" + goOn + "` " + m.whereToRebase() + "; then merge again",
			}
		}
	}
	return nil
}

// countsOn reports that this merge leaves out commits which an earlier one brought in.
func (m *merge) countsOn(ctx context.Context, earlier recordedMerge) bool {
	// An error means that gc took the commit, so the entry does not have it.
	isOwn, _ := m.repo.IsAncestor(ctx, earlier.work.Tip, m.entry.Tip)
	isBroughtAgain := slices.ContainsFunc(m.commits, func(commit git.Message) bool {
		return commit.ID == earlier.work.Tip
	})
	return isOwn && !isBroughtAgain
}

// baseTookOut reports that the base lacks a move's work, and has not just moved its files:
// taking the work out once more would change nothing.
func (m *merge) baseTookOut(ctx context.Context, step move) bool {
	if !m.lacks(ctx, m.base.onto, step) {
		return false
	}
	revert, err := m.repo.StandInCommit(ctx, step.from, step.to)
	if err != nil {
		return false
	}
	changed, clean := m.changesOn(ctx, m.base.onto, move{from: step.to, to: revert})
	return clean && len(changed) == 0
}

// lacks reports that a move applies cleanly to a commit, and changes each of its files there.
func (m *merge) lacks(ctx context.Context, commit string, step move) bool {
	missing, clean := m.changesOn(ctx, commit, step)
	if !clean {
		return false
	}
	brought, err := m.repo.ChangedPaths(ctx, step.from, step.to)
	return err == nil && slices.Equal(brought, missing)
}

// changesOn returns the files that a move would change in a commit, if it applies cleanly there.
func (m *merge) changesOn(ctx context.Context, commit string, step move) (paths []string, clean bool) {
	standIn, err := m.repo.StandInCommit(ctx, commit, step.from)
	if err != nil {
		return nil, false
	}
	applied := m.repo.MergeTrees(ctx, m.someCheckout(), []git.MergePair{{Ours: standIn, Theirs: step.to}})[0]
	if !applied.Clean {
		return nil, false
	}
	paths, err = m.repo.ChangedPaths(ctx, commit, applied.Tree)
	return paths, err == nil
}
