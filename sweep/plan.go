package sweep

import (
	"context"
	"slices"
)

// Plan returns what Reap, given the same names, would do. It changes nothing.
// With names it covers just those entries, and counts all others as kept.
func (s *Sweeper) Plan(ctx context.Context, names ...string) (Plan, error) {
	f, holds, err := s.plan(ctx, names, false)
	if err != nil {
		return Plan{}, err
	}
	return s.describe(f, holds, false), nil
}

func (s *Sweeper) describe(f *facts, holds [][]Hold, discard bool) Plan {
	plan := Plan{Base: f.base.Name(), Entries: f.entries(holds)}
	for _, tree := range f.unadopted() {
		plan.Unadopted = append(plan.Unadopted, Worktree{tree.Path, tree.Branch})
	}
	if !s.Policy.History && !discard {
		plan.MoreWithHistory = len(f.going(f.decide(s.withHistory(), false))) - len(f.going(holds))
	}
	return plan
}

// Explain returns one entry of the whole plan, with its worktree searched in full.
func (s *Sweeper) Explain(ctx context.Context, name string) (Entry, error) {
	f, err := s.gather(ctx, nil)
	if err != nil {
		return Entry{}, err
	}
	i, err := find(len(f.subjects), func(i int) *Entry { return &f.subjects[i].Entry }, name)
	if err != nil {
		return Entry{}, err
	}
	s.searchAll(ctx, append(f.going(f.decide(s.Policy, false)), f.subjects[i]))
	return f.entries(f.decide(s.Policy, false))[i], nil
}

func (s *Sweeper) withHistory() Policy {
	policy := s.Policy
	policy.History = true
	return policy
}

func (s *Sweeper) plan(ctx context.Context, names []string, discard bool) (*facts, [][]Hold, error) {
	f, err := s.gather(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	// Searching a worktree means walking all of it, so it is done only where it could matter.
	if slices.ContainsFunc(f.subjects, (*subject).linked) {
		s.searchAll(ctx, f.going(f.decide(s.withHistory(), discard)))
	}
	return f, f.decide(s.Policy, discard), context.Cause(ctx)
}

// going lists the subjects that nothing holds.
func (f *facts) going(holds [][]Hold) []*subject {
	var going []*subject
	for i, sub := range f.subjects {
		if sub.considered && len(holds[i]) == 0 {
			going = append(going, sub)
		}
	}
	return going
}

func (f *facts) entries(holds [][]Hold) []Entry {
	var entries []Entry
	for i, sub := range f.subjects {
		if sub.considered {
			entry := sub.Entry
			entry.Holds, entry.State = holds[i], stateOf(holds[i])
			entries = append(entries, entry)
		}
	}
	return entries
}
