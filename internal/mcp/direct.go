package mcp

import (
	"context"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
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

// afterStart runs the sweep that installed hooks ask for, as the command does.
func afterStart(ctx context.Context, m *session.Manager, r reply, id string) reply {
	m.Sweeper.Policy.Base = "" // the base was this session's, not the sweep's
	said, err := hooks.AfterStart(ctx, m, id)
	if r.Notes = append(r.Notes, said...); err != nil {
		r.Notes = append(r.Notes, "warning: "+err.Error())
	}
	return r
}

func reapReply(outcome sweep.Outcome, dryRun bool) reply {
	reap := report.NewReap(outcome, dryRun, "")
	return reply{document: reap, partial: len(outcome.Failed) > 0, Hint: reapHint(&reap)}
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
