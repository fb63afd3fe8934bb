package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// requestOf reports a pull request, such as the one in a session's Flags.
func requestOf(request ledger.PullRequest) report.Request {
	return report.Request{
		PR:       request.Number,
		PRState:  string(request.State),
		PRDraft:  request.Draft,
		PRChecks: string(request.Checks),
	}
}

// knownRequest returns an entry's request without asking anyone: a session's as
// last seen, or else just the number of the request that its proof came from.
func knownRequest(entry sweep.Entry) report.Request {
	if entry.Session != nil && entry.Session.Flags.Pull.Number != 0 {
		return requestOf(entry.Session.Flags.Pull)
	}
	return report.Request{PR: entry.Request}
}

// openRequestsOf asks the forge for the open request of each of these local branches,
// which have no lease to remember one in. Without a source of requests it asks nothing.
func (c Caller) openRequestsOf(
	ctx context.Context, manager *session.Manager, branches ...string,
) map[string]ledger.PullRequest {
	requests, err := pull.OpenFrom(ctx, manager, branches)
	if err != nil && !errors.Is(err, pull.ErrNoRemote) {
		c.complain(fmt.Errorf("the branches' pull requests are not known: %w", err))
	}
	return requests
}
