package provision

import (
	"context"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// sweepRule has a sweep run the teardown, and know the included files.
type sweepRule struct {
	sweep.BaseRule
	provisioner *Provisioner
}

var _ sweep.TeardownRule = sweepRule{}

// Holds keeps the sessions whose teardown has failed.
func (r sweepRule) Holds(ctx context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	holds := make([][]sweep.Hold, len(entries))
	for i, entry := range entries {
		holds[i] = r.provisioner.teardownHolds(ctx, entry)
	}
	return holds, nil
}

// Included lists the files that .worktreeinclude names.
func (r sweepRule) Included(ctx context.Context) ([]string, error) {
	config, err := r.provisioner.repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	found, err := r.provisioner.findIncluded(ctx, config)
	return found.files, err
}

// TearDown runs shepherd.teardown in each worktree that is about to go.
func (r sweepRule) TearDown(ctx context.Context, entries []sweep.Entry) []error {
	errs := make([]error, len(entries))
	for i, entry := range entries {
		errs[i] = r.provisioner.beforeRemove(ctx, entry)
	}
	return errs
}
