package mcp

import (
	"context"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These serve the actions that do not call a use case yet.

func (in inRepo) open(ctx context.Context) (*session.Manager, error) {
	if info, err := os.Stat(in.Dir); in.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, invalidf(`"cwd" is %q, which is not a folder`, in.Dir)
	}
	return wiring.Open(ctx, in.Dir)
}

func (in planning) open(ctx context.Context) (*session.Manager, error) {
	m, err := in.inRepo.open(ctx)
	if err != nil {
		return nil, err
	}
	policy := &m.Sweeper.Policy
	policy.Base, policy.IncludePushed, policy.IncludeUnpushed = in.Base, in.IncludePushed, in.IncludeUnpushed
	policy.Protect = append(policy.Protect, in.Protect...)
	if in.History != nil {
		policy.History = *in.History
	}
	if in.Grace != "" {
		if policy.Grace, err = sweep.ParseDuration(in.Grace); err != nil {
			return nil, invalidf(`"grace": %v`, err)
		}
	}
	if in.Fetch {
		err = m.Fetch(ctx, in.Base)
	}
	return m, err
}

func onManager(run func(context.Context, *session.Manager, sessionArgs) (reply, error)) sessionRun {
	return func(ctx context.Context, in sessionArgs) (reply, error) {
		m, err := in.open(ctx)
		if err != nil {
			return reply{}, err
		}
		return run(ctx, m, in)
	}
}
