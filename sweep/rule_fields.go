package sweep

import (
	"context"
	"slices"
)

// fieldsRule is the Rule that a Sweeper's function fields make. Their Included
// cannot list files, so includedFiles asks it directly.
type fieldsRule struct {
	BaseRule
	sweeper *Sweeper
}

func (r fieldsRule) Holds(_ context.Context, entries []Entry) ([][]Hold, error) {
	if r.sweeper.Holds == nil {
		return nil, nil
	}
	holds := make([][]Hold, len(entries))
	for i, entry := range entries {
		holds[i] = r.sweeper.Holds(entry)
	}
	return holds, nil
}

func (r fieldsRule) Idle(_ context.Context, pids []int) ([]int, error) {
	if r.sweeper.Idle == nil {
		return nil, nil
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return !r.sweeper.Idle(pid) }), nil
}

func (r fieldsRule) BeforeRemove(ctx context.Context, entries []Entry) []error {
	if r.sweeper.BeforeRemove == nil {
		return nil
	}
	errs := make([]error, len(entries))
	for i, entry := range entries {
		errs[i] = r.sweeper.BeforeRemove(ctx, entry)
	}
	return errs
}

func (r fieldsRule) AfterSweep(ctx context.Context, _ []Entry) error {
	if r.sweeper.Chores == nil {
		return nil
	}
	return r.sweeper.Chores(ctx)
}
