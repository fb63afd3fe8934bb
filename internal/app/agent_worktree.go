package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// createWorktree answers `claude --worktree NAME` with a session. As with Claude Code's own
// worktrees, a name that was used before leads back to the same one.
func (r AgentHookRequest) createWorktree(ctx context.Context, name string) (*report.AgentHook, error) {
	manager, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	found, err := manager.Find(ctx, git.Slug(name))
	if err == nil && session.CheckWorktree(found[0]) == nil && found[0].Worktree != manager.Repo.Root {
		return &report.AgentHook{Worktree: found[0].Worktree}, nil
	}
	started, err := Start(ctx, StartRequest{Caller: r.Caller, Name: name})
	if err != nil {
		return nil, err
	}
	return &report.AgentHook{Worktree: started.Worktree}, nil
}

// removeWorktree releases the session, and leaves it to the sweep's rules. Its error tells
// Claude Code that the worktree is kept.
func (r AgentHookRequest) removeWorktree(ctx context.Context, path string) error {
	manager, err := r.open(ctx)
	if err != nil {
		return err
	}
	entry, err := sessionIn(ctx, manager, path)
	if err != nil {
		return err
	}
	if _, err := manager.Release(ctx, entry, false); err != nil {
		return err
	}
	// The hook is started in the worktree, and standing there would hold it.
	if err := os.Chdir(manager.Repo.Root); err != nil {
		return err
	}
	outside := Caller{Dir: manager.Repo.Root}
	reaped, err := Reap(ctx, ReapRequest{Caller: outside, Names: []string{entry.Session.ID}})
	switch {
	case err != nil:
		return err
	case len(reaped.Reaped) > 0:
		return nil
	}
	return fmt.Errorf("session %s is released and kept; see `git shepherd why %[1]s`", entry.Session.ID)
}

// sessionIn finds the session that has a linked worktree.
func sessionIn(ctx context.Context, manager *session.Manager, worktree string) (sweep.Entry, error) {
	sessions, err := manager.Select(ctx, true)
	if err != nil {
		return sweep.Entry{}, err
	}
	for _, entry := range sessions {
		if files.Same(entry.Worktree, worktree) {
			return entry, nil
		}
	}
	return sweep.Entry{}, errors.New("the worktree is no session's, so it is kept; `git shepherd clean` can remove it")
}
