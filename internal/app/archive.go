package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/archive"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Leftovers lists the processes and ports that would outlive a session.
func Leftovers(ctx context.Context, request SessionRequest) (*report.Leftovers, error) {
	s, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	found, err := s.Leftovers(ctx)
	if err != nil {
		return nil, err
	}
	return &report.Leftovers{
		Schema:    report.Schema("leftovers"),
		Named:     namedOf(s.Entry),
		Leftovers: convert(found, leftoverOf),
	}, nil
}

// ArchiveRequest names the sessions to end.
type ArchiveRequest struct {
	Caller
	PlanOptions
	// Sessions are IDs, names or branches. None means the current session.
	Sessions []string
	// Kill holds the keys of leftovers to end first.
	Kill []string
	// Discard sends work that is not safe to the trash.
	Discard bool
	// Landed takes every session whose work has landed, and ends all their leftovers.
	Landed bool
}

// Archive stops sessions' agents, closes their panes, releases them and reaps them.
func Archive(ctx context.Context, request ArchiveRequest) (*report.Archive, error) {
	if request.Landed && (len(request.Sessions) > 0 || request.Discard || len(request.Kill) > 0) {
		return nil, invalidf("%s chooses the sessions and ends their leftovers; leave out the names, %s and %s",
			display.Option("landed"), display.Option("kill"), display.Option("discard"))
	}
	agents, err := request.openFleet(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	if request.Fetch {
		request.refreshPullRequests(ctx, agents.Manager)
	}
	request.progress("archiving")
	result, err := request.run(ctx, agents)
	if err != nil {
		return nil, err
	}
	request.shareLeases(ctx, agents.Manager)
	return archiveOf(result), nil
}

func (r ArchiveRequest) run(ctx context.Context, agents *fleet.Fleet) (archive.Result, error) {
	if r.Landed {
		return archive.Landed(ctx, agents)
	}
	if err := adoptIfNamed(ctx, agents.Manager, r.Sessions...); err != nil {
		return archive.Result{}, err
	}
	sessions, err := agents.Named(ctx, r.Sessions...)
	if err != nil {
		return archive.Result{}, err
	}
	return archive.Sessions(ctx, agents, sessions, archive.Options{Kill: r.Kill, Discard: r.Discard})
}

func archiveOf(result archive.Result) *report.Archive {
	archived := &report.Archive{
		Reap:      reapOf(result.Outcome),
		Ended:     convert(result.Ended, leftoverOf),
		Unmatched: orEmpty(result.Unmatched),
		Notes:     orEmpty(result.Notes),
	}
	archived.Schema = report.Schema("archive")
	for _, entry := range result.Kept {
		if entry.Has(sweep.CodeProcess) && !entry.Has(sweep.CodeHolder) {
			archived.HeldByServers = append(archived.HeldByServers, entry.Name())
		}
	}
	return archived
}
