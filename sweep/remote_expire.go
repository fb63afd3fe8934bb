package sweep

import (
	"context"
	"reflect"
	"slices"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// tidyRemoteTrash expires the earlier runs that have had their time, and confirms
// the deletions of a run that was cut short, where their branches are gone.
func (s *Sweeper) tidyRemoteTrash(ctx context.Context, f *remoteFacts) error {
	for _, run := range f.runs {
		if run.Err != nil {
			continue
		}
		// The record is all that shows that a branch was put back, so it lasts as long as that branch.
		stillHolds := slices.ContainsFunc(f.branches, func(b *remoteBranch) bool { return b.putBackAfter == run.ID })
		teamKeepsIt := f.now.Sub(run.Time) < f.limits.keep
		changed := f.confirmDeletions(run.Items)
		if s.expired(run.Time) && !stillHolds && !teamKeepsIt {
			unproved, err := s.unprovedOnRemote(ctx, f, run)
			if err != nil {
				return err
			}
			changed = changed || len(unproved) == 0 || !reflect.DeepEqual(unproved, run.Items)
			run.Items = unproved
		}
		if !changed {
			continue
		}
		if err := s.Ledger.SaveRun(ctx, &run); err != nil {
			return err
		}
	}
	return nil
}

// unprovedOnRemote returns the items of a run that have lost their proof, as when a force-push has
// dropped a squash. The record may be the last copy of their work, so they stay in it.
func (s *Sweeper) unprovedOnRemote(ctx context.Context, f *remoteFacts, run ledger.Run) ([]ledger.Item, error) {
	gone := filter(run.Items, func(item ledger.Item) bool {
		return restsOnProof(run, item) && item.Tip != "" && f.tipOf(item.Branch) != item.Tip
	})
	if len(gone) == 0 {
		return nil, nil
	}
	standing, err := s.standingWitnesses(ctx, &f.facts, gone, f.baseIDs())
	if err != nil {
		return nil, err
	}
	doubted := filter(gone, func(item ledger.Item) bool { return !standing[item.Witness] })
	var tips []string
	for _, item := range doubted {
		tips = append(tips, item.Tip)
	}
	results, err := s.judgeOnRemote(ctx, f, f.baseIDs(), tips)
	if err != nil {
		return nil, err
	}
	var unproved []ledger.Item
	for _, item := range doubted {
		//safety:false a remote's unproved tip does not expire
		if !results[item.Tip].Verdict.Proved() {
			item.Unproved = true
			unproved = append(unproved, item)
		}
	}
	return unproved, nil
}

// confirmDeletions confirms the items whose branch is gone, and reports whether it changed any.
func (f *remoteFacts) confirmDeletions(items []ledger.Item) bool {
	changed := false
	for i, item := range items {
		if item.Unconfirmed && f.tipOf(item.Branch) == "" {
			items[i].Unconfirmed = false
			changed = true
		}
	}
	return changed
}
