package fleet

import (
	"context"
	"errors"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// startHere opens a lease with no branch, in the main checkout. Abandon takes it back.
func (f *Fleet) startHere(ctx context.Context, request session.StartRequest) (entry sweep.Entry, abandon func(context.Context) error, err error) {
	holder, err := session.HolderOf(request.PID)
	if err != nil {
		return entry, nil, err
	}
	err = f.Sweeper.Exclusively(ctx, func() error {
		config, _, base, err := f.Repo.Survey(ctx, request.Base)
		if err != nil {
			return err
		}
		sessions, err := f.Ledger.Sessions(ctx)
		if err != nil {
			return err
		}
		ids, err := f.Ledger.IDs(ctx, git.SessionPrefix(config))
		if err != nil {
			return err
		}
		lease := ledger.Lease{ID: ids.Next(""), Name: ledger.FreeName(sessions, session.Slug(request.Name)), Base: base.Ref, Holder: holder}
		if err := f.Ledger.SetLocal(lease.ID, ledger.Local{Worktree: f.Repo.Root}); err != nil {
			return err
		}
		created, err := f.Ledger.Create(context.WithoutCancel(ctx), lease, false)
		if entry = (sweep.Entry{Session: &created, Worktree: f.Repo.Root}); err != nil {
			return errors.Join(err, os.RemoveAll(f.Ledger.LocalDir(lease.ID)))
		}
		return nil
	})
	return entry, func(ctx context.Context) error { return f.abandonHere(ctx, entry.Session.ID) }, err
}

func (f *Fleet) abandonHere(ctx context.Context, id string) error {
	current, err := f.Ledger.Session(ctx, id)
	if err == nil {
		err = f.Repo.UpdateRefs(ctx, "abandon start", git.RefUpdate{Name: current.Ref, Old: current.Commit})
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(f.Ledger.LocalDir(id))
}
