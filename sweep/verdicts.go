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
		if sub.Base, sub.BaseTip = base.Name(), base.ID; sub.Tip != "" {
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
			judge = s.screen
		}
		if err := judge(ctx, base, group, append(slices.Clip(remoteTips), base)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sweeper) judgeAll(ctx context.Context, base string, subjects []*subject, elsewhere []string) error {
	var unpushed map[string][]string
	var countErr error
	var both errgroup.Group
	both.Go(func() error { return s.giveVerdicts(ctx, base, subjects) })
	both.Go(func() error { unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), elsewhere); return nil })
	if err := both.Wait(); err != nil {
		return err
	}
	if countErr != nil {
		// One damaged branch must not hold the others, and it is held already.
		subjects = slices.DeleteFunc(subjects, func(sub *subject) bool { return sub.Landed.Verdict == landed.Unknown })
		unpushed, countErr = s.repo.Beyond(ctx, tipsOf(subjects), elsewhere)
	}
	countUnpushed(subjects, unpushed, countErr)
	return nil
}

// screen is judgeAll for a sweep that runs after every pull. Such a sweep holds
// whatever has no proof, so it need not look again at what cannot have gained one.
func (s *Sweeper) screen(ctx context.Context, base string, subjects []*subject, elsewhere []string) error {
	results, err := landed.Screen(ctx, s.repo.CommonDir, base, tipsOf(subjects), s.Policy.leastVerdict())
	var proved []*subject
	for i, result := range results {
		if subjects[i].Landed, subjects[i].Unpushed = result, len(result.Commits); result.Verdict >= s.Policy.leastVerdict() && len(result.Commits) > 0 {
			proved = append(proved, subjects[i])
		}
	}
	unpushed, countErr := s.repo.Beyond(ctx, tipsOf(proved), elsewhere)
	countUnpushed(proved, unpushed, countErr)
	return err
}

// judgeHeads finds the detached worktrees whose commits have no proof.
func (s *Sweeper) judgeHeads(ctx context.Context, subjects []*subject) error {
	byBase := map[string][]*subject{}
	for _, sub := range subjects {
		if sub.linked() && sub.tree.Branch == "" && sub.tree.Head != "" && !slices.Contains(sub.Landed.Commits, sub.tree.Head) {
			byBase[sub.BaseTip] = append(byBase[sub.BaseTip], sub)
		}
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
			detached[i].looseHead = !result.Verdict.Proved()
		}
	}
	return nil
}

func countUnpushed(subjects []*subject, unpushed map[string][]string, err error) {
	for _, sub := range subjects {
		if sub.Unpushed = len(git.Reached(unpushed, sub.Tip)); err != nil {
			sub.Unpushed = len(sub.Landed.Commits)
			sub.found = append(sub.found, failedCheck("what is pushed", err))
		}
	}
}

func (s *Sweeper) giveVerdicts(ctx context.Context, base string, subjects []*subject) error {
	results, err := landed.Check(ctx, s.repo.CommonDir, base, tipsOf(subjects))
	for i, result := range results {
		subjects[i].Landed = result
	}
	return err
}

func tipsOf(subjects []*subject) []string {
	tips := make([]string, len(subjects))
	for i, sub := range subjects {
		tips[i] = sub.Tip
	}
	return tips
}
