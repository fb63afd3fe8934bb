package train

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Refresh lists the remote once, and moves every session's pull request, gate
// and train on. If the listing fails, nothing changes.
func (ts Trains) Refresh(ctx context.Context) error {
	sessions, err := ts.ownSessions(ctx)
	if err != nil {
		return err
	}
	return ts.RefreshWith(ctx, sessions)
}

// RefreshWith is Refresh for a caller that has this clone's sessions, from pull.Own.
func (ts Trains) RefreshWith(ctx context.Context, sessions []sweep.Entry) error {
	seen, err := ts.askRemote(ctx, sessions)
	if err != nil {
		return err
	}
	recordErr := pull.Record(ctx, ts.Ledger, sessions, seen.requests)
	_, err = ts.update(ctx, func(journal *ledger.Journal) error {
		var withoutSession []*ledger.PullRequest
		for _, t := range journal.Trains {
			if ts.followed(t) {
				withoutSession = append(withoutSession, ts.copyRequests(t, sessions)...)
			}
		}
		return seen.view.Follow(ctx, withoutSession...)
	})
	return errors.Join(recordErr, err)
}

// remoteState is what one listing of the remote says of this clone's sessions.
type remoteState struct {
	view     *pull.View
	sessions []sweep.Entry
	// requests has each session's pull request, or a zero one, in the same order.
	requests []ledger.PullRequest
}

func (ts Trains) askRemote(ctx context.Context, sessions []sweep.Entry) (remoteState, error) {
	view, err := pull.Look(ctx, ts.Manager, sessions)
	if err != nil {
		return remoteState{}, err
	}
	requests, err := view.Sessions(ctx, sessions)
	return remoteState{view: view, sessions: sessions, requests: requests}, err
}

// copyRequests gives each member its session's pull request. It returns those of the members that have no session.
func (ts Trains) copyRequests(t ledger.Train, sessions []sweep.Entry) (withoutSession []*ledger.PullRequest) {
	for i := range t.Members {
		member := &t.Members[i]
		at := slices.IndexFunc(sessions, func(entry sweep.Entry) bool { return belongsTo(t, *member, entry.Session) })
		switch {
		case at < 0:
			withoutSession = append(withoutSession, &member.Pull)
		case member.Pull.State != ledger.PullMerged:
			latest := ts.memberFor(sessions[at], sessions[at].Session.Flags.Pull)
			latest.Left = member.Left
			*member = latest
		}
	}
	return withoutSession
}

// belongsTo reports that a member is a session's. A member that was queued by number goes to the
// session that takes up its pull request, but not to the train's own, whose agent may check it out.
func belongsTo(t ledger.Train, member ledger.TrainMember, s *ledger.Session) bool {
	if member.Session != "" {
		return member.Session == s.ID
	}
	return t.Ended.IsZero() && s.ID != t.Session && s.Flags.Pull.Number == member.Pull.Number
}

func (ts Trains) memberFor(entry sweep.Entry, request ledger.PullRequest) ledger.TrainMember {
	return ledger.TrainMember{
		Session:  entry.Session.ID,
		Name:     entry.Session.Name,
		Isolated: entry.Worktree != "" && entry.Worktree != ts.Repo.Root,
		Pull:     request,
	}
}
