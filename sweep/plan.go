package sweep

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed"
)

// Plan returns what Reap, given the same names, would do. It changes nothing.
// With names it covers just those entries, and counts all others as kept.
func (s *Sweeper) Plan(ctx context.Context, names ...string) (Plan, error) {
	showing := *s
	showing.onlyShows = true
	f, holds, err := showing.plan(ctx, names, reaping)
	if err != nil {
		return Plan{}, err
	}
	return s.describe(f, holds, reaping), nil
}

// plan gathers the facts, and decides. Every command that lists or removes comes through here.
func (s *Sweeper) plan(ctx context.Context, names []string, act action) (*facts, decision, error) {
	f, err := s.gather(ctx, names, act)
	if err != nil {
		return nil, nil, err
	}
	// Searching a worktree means walking all of it, so it is done only where it
	// could matter: for what would go now, and for what MoreWithHistory counts.
	if slices.ContainsFunc(f.subjects, (*subject).linked) {
		widest := s.withHistory()
		if s.Policy.Unattended {
			widest = s.Policy
		}
		s.searchAll(ctx, f.going(f.decide(widest, act)))
	}
	return f, f.decide(s.Policy, act), context.Cause(ctx)
}

func (s *Sweeper) describe(f *facts, holds decision, act action) Plan {
	plan := Plan{Base: f.base.Name(), Entries: f.entries(holds), Warnings: f.protected.faults}
	plan.Warnings = append(plan.Warnings, f.baseWarnings...)
	for _, tree := range f.unadopted() {
		plan.Unadopted = append(plan.Unadopted, Worktree{Path: tree.Path, Branch: tree.Branch})
	}
	changedSince := func(sub *subject) bool {
		return sub.Landed.Verdict == landed.ChangedSince || sub.head.Verdict == landed.ChangedSince
	}
	if s.Policy.leastVerdict() == landed.Landed && act == reaping && slices.ContainsFunc(f.subjects, changedSince) {
		withHistory := f.decide(s.withHistory(), reaping)
		plan.MoreWithHistory = len(f.going(withHistory)) - len(f.going(holds))
	}
	return plan
}

func (s *Sweeper) withHistory() Policy {
	policy := s.Policy
	policy.History = true
	return policy
}

// going lists the subjects that nothing holds.
func (f *facts) going(holds decision) []*subject {
	var going []*subject
	for i, sub := range f.subjects {
		if sub.considered && len(holds[i]) == 0 {
			going = append(going, sub)
		}
	}
	return going
}

// entries returns the considered subjects as callers see them.
func (f *facts) entries(holds decision) []Entry {
	entries := slices.Grow([]Entry(nil), len(f.judged()))
	for i, sub := range f.subjects {
		if sub.considered {
			entry := sub.Entry
			entry.Holds = holds[i]
			entry.State = stateOf(holds[i])
			if sub.onlyIfRemoved {
				entry.Holds = adoptFirst(sub, holds[i])
			}
			entries = append(entries, entry)
		}
	}
	return entries
}
