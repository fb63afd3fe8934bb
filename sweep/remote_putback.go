package sweep

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// findPutBack marks the branches that a sweep deleted, and that are there again
// with no new work: whether by undo or by plain git, someone wants them.
func (s *Sweeper) findPutBack(ctx context.Context, f *remoteFacts) error {
	byName := map[string]*remoteBranch{}
	for _, branch := range f.branches {
		byName[branch.Branch] = branch
	}
	for _, run := range f.runs {
		if run.Err != nil {
			if err := s.holdWhatRunNames(ctx, f, run); err != nil {
				return err
			}
		}
		for _, item := range run.Items {
			branch := byName[item.Branch]
			// A deletion that was never confirmed may simply not have happened.
			if branch == nil || (item.Unconfirmed && item.Undo == "") {
				continue
			}
			same, err := s.isSameWork(ctx, f, branch, item.Tip)
			if err != nil {
				return err
			}
			if same {
				branch.putBackAfter = run.ID
			}
		}
	}
	return nil
}

// isSameWork reports that a branch has no work beyond that of the tip that was deleted.
// A teammate's copy may be behind that tip, or rebased.
func (s *Sweeper) isSameWork(ctx context.Context, f *remoteFacts, branch *remoteBranch, deleted string) (bool, error) {
	if branch.Tip == deleted {
		return true, nil
	}
	if deleted == "" || !branch.Landed.Verdict.Proved() {
		return false, nil
	}
	behind, err := s.repo.IsAncestor(ctx, branch.Tip, deleted)
	if behind || err != nil {
		return behind, err
	}
	results, err := s.judgeOnRemote(ctx, f, f.baseIDs(), []string{deleted})
	return results[deleted].Witness == branch.Landed.Witness, err
}

// holdWhatRunNames holds the branches that an unreadable trash record may be about: its parents are their tips.
func (s *Sweeper) holdWhatRunNames(ctx context.Context, f *remoteFacts, run ledger.Run) error {
	kept, err := s.repo.Beyond(ctx, []string{run.Commit}, f.baseIDs())
	if err != nil {
		return err
	}
	named := map[string]bool{}
	for _, commit := range git.Reached(kept, run.Commit) {
		for _, parent := range kept[commit] {
			named[parent] = true
		}
	}
	for _, branch := range f.candidates() {
		if named[branch.Tip] {
			branch.found = append(branch.found, Hold{
				Code:   CodeUnreadable,
				Detail: run.Err.Error(),
				Remedy: "upgrade git-shepherd, or delete refs/shepherd/trash/" + run.ID + " on the remote",
			})
		}
	}
	return nil
}
