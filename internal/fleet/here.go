package fleet

import (
	"context"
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
		drafts, err := f.Ledger.Drafts(ctx, git.SessionPrefix(config))
		if err != nil {
			return err
		}
		lease := drafts.New(request.Draft(base, holder))
		created, err := f.Ledger.Begin(ctx, lease, ledger.Local{Worktree: f.Repo.Root}, false)
		entry = sweep.Entry{Session: &created, Worktree: f.Repo.Root}
		return err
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
