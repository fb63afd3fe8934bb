package sweep

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// judgeCommits gives each subject its verdict and its count of unpushed commits.
func (s *Sweeper) judgeCommits(ctx context.Context, f *facts, subjects []*subject) error {
	byBase := map[string][]*subject{}
	for _, sub := range subjects {
		base := f.baseOf(sub, s.Policy)
		sub.Base = base.Name()
		sub.BaseTip = base.ID
		if sub.Tip != "" {
			byBase[base.ID] = append(byBase[base.ID], sub)
		}
	}
	var remoteTips []string
	for _, ref := range f.refs.Under(git.Remotes) {
		remoteTips = append(remoteTips, ref.ID)
	}
	for base, group := range byBase {
		judge := s.judgeAll
		if s.Policy.Unattended && base == f.base.ID {
			judge = s.judgeQuickly
		}
		safeTips := append(slices.Clip(remoteTips), base)
		if err := judge(ctx, base, group, safeTips); err != nil {
			return err
		}
	}
	return nil
}

// judgeAll judges the subjects against one base. A commit that safeTips reach is not unpushed.
func (s *Sweeper) judgeAll(ctx context.Context, base string, subjects []*subject, safeTips []string) error {
	var unpushed map[string][]string
	var countErr error
	var both errgroup.Group
	both.Go(func() error { return s.giveVerdicts(ctx, base, subjects) })
	both.Go(func() error {
		unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), safeTips)
		return nil
	})
	if err := both.Wait(); err != nil {
		return err
	}
	if countErr != nil {
		// One damaged branch must not hold the others, and its verdict holds it already.
		subjects = filter(subjects, func(sub *subject) bool { return sub.Landed.Verdict != landed.Unknown })
		unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), safeTips)
	}
	countUnpushed(subjects, unpushed, countErr)
	return nil
}

// judgeQuickly is judgeAll for a sweep that runs after every pull. Such a sweep holds
// whatever has no proof, so it need not look again at what cannot have gained one.
func (s *Sweeper) judgeQuickly(ctx context.Context, base string, subjects []*subject, safeTips []string) error {
	least := s.Policy.leastVerdict()
	results, err := landed.Screen(ctx, s.repo.CommonDir, base, tipsOf(subjects), least)
	if err != nil {
		return err
	}
	var proved []*subject
	for i, result := range results {
		sub := subjects[i]
		sub.Landed = result
		sub.Unpushed = len(result.Commits)
		if result.Verdict >= least && len(result.Commits) > 0 {
			proved = append(proved, sub)
		}
	}
	unpushed, countErr := s.repo.Beyond(ctx, tipsOf(proved), safeTips)
	countUnpushed(proved, unpushed, countErr)
	return nil
}

func (s *Sweeper) giveVerdicts(ctx context.Context, base string, subjects []*subject) error {
	results, err := landed.Check(ctx, s.repo.CommonDir, base, tipsOf(subjects))
	for i, result := range results {
		subjects[i].Landed = result
	}
	return err
}

// countUnpushed takes what Beyond returned. After an error, every commit counts as unpushed.
func countUnpushed(subjects []*subject, unpushed map[string][]string, err error) {
	for _, sub := range subjects {
		if err != nil {
			sub.Unpushed = len(sub.Landed.Commits)
			sub.found = append(sub.found, failedCheck("what is pushed", err))
			continue
		}
		sub.Unpushed = len(git.Reached(unpushed, sub.Tip))
	}
}

// judgeHeads finds the detached worktrees whose commits have no proof.
func (s *Sweeper) judgeHeads(ctx context.Context, subjects []*subject) error {
	byBase := map[string][]*subject{}
	for _, sub := range filter(subjects, (*subject).detachedFromBranch) {
		byBase[sub.BaseTip] = append(byBase[sub.BaseTip], sub)
	}
	for base, detached := range byBase {
		heads := make([]string, len(detached))
		for i, sub := range detached {
			heads[i] = sub.tree.Head
		}
		results, err := landed.Check(ctx, s.repo.CommonDir, base, heads)
		if err != nil {
			return err
		}
		for i, result := range results {
			detached[i].unprovedHead = !result.Verdict.Proved()
		}
	}
	return nil
}

// detachedFromBranch reports that the worktree's HEAD is detached, at a commit that is not one of the branch's own.
func (sub *subject) detachedFromBranch() bool {
	if !sub.linked() || sub.tree.Branch != "" || sub.tree.Head == "" {
		return false
	}
	return !slices.Contains(sub.Landed.Commits, sub.tree.Head)
}

func tipsOf(subjects []*subject) []string {
	tips := make([]string, len(subjects))
	for i, sub := range subjects {
		tips[i] = sub.Tip
	}
	return tips
}
