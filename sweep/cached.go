package sweep

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// PlanCached is Plan for a caller that only shows the plan, again and again. It reads and
// writes the cache of verdicts under .git/shepherd/cache, which changes only its speed.
// Reap and Discard always judge afresh.
func (s *Sweeper) PlanCached(ctx context.Context) (Plan, error) {
	cached := *s
	cached.cached = true
	return cached.Plan(ctx)
}

// judgeCached is judgeAll with the cache. Each verdict lists its branch's commits, so
// the unpushed ones are counted from that list, with no walk of every branch.
func (s *Sweeper) judgeCached(ctx context.Context, f *facts, subjects []*subject) error {
	if err := s.giveVerdicts(ctx, f, subjects, true); err != nil {
		return err
	}
	var uncounted []*subject
	for _, group := range f.groupByBases(filter(subjects, (*subject).hasTip), s.Policy) {
		uncounted = append(uncounted, s.countFromVerdicts(ctx, f, group)...)
	}
	counts, err := s.unpushedCommits(ctx, f, uncounted)
	if err != nil {
		// One damaged branch must not hold the others, and its verdict holds it already.
		uncounted = filter(uncounted, func(sub *subject) bool { return sub.Landed.Verdict != landed.Unknown })
		counts, err = s.unpushedCommits(ctx, f, uncounted)
	}
	countUnpushed(uncounted, counts, err)
	return nil
}

// countFromVerdicts counts the unpushed commits of subjects that have the same bases.
// It walks the remote branches in place of the subjects', and returns the subjects that it left out.
func (s *Sweeper) countFromVerdicts(ctx context.Context, f *facts, group []*subject) (uncounted []*subject) {
	bases := git.BaseIDs(f.basesOf(group[0], s.Policy))
	safeTips := append(f.remoteTips(), bases[1:]...)
	if len(safeTips) > len(group) {
		return group // then the subjects' branches are the shorter walk
	}
	safe, err := s.repo.Beyond(ctx, safeTips, bases[:1])
	if err != nil {
		return group
	}
	for _, sub := range group {
		// An Unknown verdict with no merge-base may not list every commit.
		listsAll := sub.Landed.Verdict != landed.Unknown || sub.Landed.MergeBase != ""
		if !listsAll || sub.Landed.Base != bases[0] {
			uncounted = append(uncounted, sub)
			continue
		}
		for _, commit := range sub.Landed.Commits {
			if _, isSafe := safe[commit]; !isSafe {
				sub.Unpushed++
			}
		}
	}
	return uncounted
}
