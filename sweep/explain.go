package sweep

import (
	"context"
	"slices"
)

// Explain returns one entry as the whole plan has it, with its worktree searched in full.
// It looks only into that entry, and into those whose staying would hold it.
func (s *Sweeper) Explain(ctx context.Context, name string) (Entry, error) {
	var index int
	f, err := s.gatherChosen(ctx, reaping, func(f *facts) (err error) {
		index, err = indexOf(entriesOf(f.subjects), name)
		if err == nil {
			f.considerWithDependents(f.subjects[index], s.Policy)
		}
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	explained := f.subjects[index]
	going := f.going(f.decide(s.Policy, reaping))
	s.searchAll(ctx, append(going, explained))

	holds := f.decide(s.Policy, reaping)[index]
	entry := explained.Entry
	entry.Holds = holds
	if explained.onlyIfRemoved {
		entry.Holds = adoptFirst(explained, holds)
	}
	entry.State = stateOf(holds)
	return entry, nil
}

// considerWithDependents marks a subject, and every subject that needs the branch of a marked one.
func (f *facts) considerWithDependents(first *subject, policy Policy) {
	dependents := map[string][]*subject{}
	for _, sub := range f.subjects {
		for _, need := range f.needsOf(sub, policy) {
			dependents[need.branch] = append(dependents[need.branch], sub)
		}
	}
	for pending := []*subject{first}; len(pending) > 0; pending = pending[1:] {
		if sub := pending[0]; !sub.considered {
			sub.considered = true
			pending = slices.Concat(pending, dependents[sub.Branch])
		}
	}
}
