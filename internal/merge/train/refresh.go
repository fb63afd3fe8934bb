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
func (y Trains) Refresh(ctx context.Context) error {
	sessions, err := y.sessions(ctx)
	if err != nil {
		return err
	}
	return y.RefreshWith(ctx, sessions)
}

// RefreshWith is Refresh for a caller that has this clone's sessions, from pull.Own.
func (y Trains) RefreshWith(ctx context.Context, sessions []sweep.Entry) error {
	view, requests, err := y.look(ctx, sessions)
	if err != nil {
		return err
	}
	recorded := pull.Record(ctx, y.Ledger, sessions, requests)
	_, err = y.update(ctx, func(j *ledger.Journal) error {
		var unowned []*ledger.PullRequest
		for _, t := range j.Trains {
			for i := range t.Members {
				if m := &t.Members[i]; y.followed(t) && !y.followSession(t, m, sessions) {
					unowned = append(unowned, &m.Pull)
				}
			}
		}
		return view.Follow(ctx, unowned...)
	})
	return errors.Join(recorded, err)
}

func (y Trains) look(ctx context.Context, sessions []sweep.Entry) (*pull.View, []ledger.PullRequest, error) {
	view, err := pull.Look(ctx, y.Manager, sessions)
	if err != nil {
		return nil, nil, err
	}
	requests, err := view.Sessions(ctx, sessions)
	return view, requests, err
}

// followSession gives a member its session's pull request, and reports whether it has such a session.
func (y Trains) followSession(t ledger.Train, m *ledger.TrainMember, sessions []sweep.Entry) bool {
	i := slices.IndexFunc(sessions, func(e sweep.Entry) bool {
		// The train's own agent may check a member's branch out.
		return e.Session.ID == m.Session || m.Session == "" && t.Ended.IsZero() && e.Session.ID != t.Session && e.Session.Flags.Pull.Number == m.Pull.Number
	})
	if i < 0 {
		return false
	}
	if m.Pull.State != ledger.PullMerged {
		left := m.Left
		*m = y.member(sessions[i], sessions[i].Session.Flags.Pull)
		m.Left = left
	}
	return true
}

func (y Trains) member(e sweep.Entry, request ledger.PullRequest) ledger.TrainMember {
	return ledger.TrainMember{Session: e.Session.ID, Name: e.Session.Name, Isolated: e.Worktree != "" && e.Worktree != y.Repo.Root, Pull: request}
}
