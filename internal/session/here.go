package session

import (
	"context"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// StartHere opens a lease with no branch or worktree, for work in the main checkout.
func (m *Manager) StartHere(ctx context.Context, request StartRequest) (sweep.Entry, error) {
	holder, err := HolderOf(request.PID)
	if err != nil {
		return sweep.Entry{}, err
	}
	var created ledger.Session
	err = m.Sweeper.Exclusively(ctx, func() error {
		config, _, base, err := m.Repo.Survey(ctx, request.Base)
		if err != nil {
			return err
		}
		drafts, err := m.Ledger.Drafts(ctx, git.SessionPrefix(config))
		if err != nil {
			return err
		}
		lease := drafts.New(request.Draft(base, holder))
		created, err = m.Ledger.Begin(ctx, lease, ledger.Local{Worktree: m.Repo.Root}, false)
		return err
	})
	return sweep.Entry{Session: &created, Worktree: m.Repo.Root}, err
}

// AbandonHere takes back a session that StartHere has just made.
func (m *Manager) AbandonHere(ctx context.Context, entry sweep.Entry) error {
	current, err := m.Ledger.Session(ctx, entry.Session.ID)
	if err != nil {
		return err
	}
	deletion := git.RefUpdate{Name: current.Ref, Old: current.Commit}
	if err := m.Repo.UpdateRefs(ctx, "abandon start", deletion); err != nil {
		return err
	}
	return os.RemoveAll(m.Ledger.LocalDir(current.ID))
}
