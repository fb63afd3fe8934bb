package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// RemoveWorktreeRequest names a herdr workspace that is open on a linked worktree.
type RemoveWorktreeRequest struct {
	// Herdr is the herdr that has the workspace, on this machine or another.
	Herdr       *herdr.Client
	WorkspaceID string
	// Force deletes changes and ignored files too, with no undo. It means nothing for a session's worktree.
	Force bool
}

// RemoveWorktree removes a workspace's worktree. A session's worktree goes only
// through the sweep. Only one that is surely no session's is left to herdr.
func RemoveWorktree(ctx context.Context, request RemoveWorktreeRequest) (*report.RemovedWorktree, error) {
	workspace, err := request.Herdr.Workspace(ctx, request.WorkspaceID)
	if err != nil {
		return nil, err
	}
	request.WorkspaceID = workspace.ID
	checkout := workspace.Checkout
	if checkout == nil || !checkout.Linked {
		return nil, refusef("not_linked_worktree",
			`workspace %s was not opened on a linked worktree; see herdr_worktree{action:"list"}`, workspace.ID)
	}
	if host, isRemote := request.Herdr.Runner.(herdr.Host); isRemote {
		if err := refuseIfHostHasSessions(ctx, host, checkout); err != nil {
			return nil, err
		}
		return request.removeThroughHerdr(ctx)
	}

	manager, err := Caller{Dir: checkout.RepoRoot}.open(ctx)
	if err != nil {
		return nil, err
	}
	owner, err := sessionOwning(ctx, manager, files.RealPath(checkout.Path))
	if err != nil {
		return nil, err
	}
	if owner != nil {
		return request.reap(ctx, manager, *owner)
	}
	if !request.Force {
		if err := refuseIfIgnoredFiles(ctx, manager, checkout.Path); err != nil {
			return nil, err
		}
	}
	return request.removeThroughHerdr(ctx)
}

func (r RemoveWorktreeRequest) removeThroughHerdr(ctx context.Context) (*report.RemovedWorktree, error) {
	path, err := r.Herdr.RemoveWorktree(ctx, r.WorkspaceID, r.Force)
	if err != nil {
		return nil, err
	}
	return &report.RemovedWorktree{Path: path}, nil
}

// refuseIfHostHasSessions asks the host's git for leases. The sweep can run only where the repository is.
func refuseIfHostHasSessions(ctx context.Context, host herdr.Host, checkout *herdr.Checkout) error {
	ctx, cancel := context.WithTimeout(ctx, host.Client().Timeout)
	defer cancel()
	host.Herdr = "git" // the program that Run starts there
	out, err := host.Run(ctx, []string{"-C", checkout.RepoRoot, "for-each-ref", "--count=1", ledger.LeaseRef("*")})
	if err != nil {
		return err
	}
	if out.ExitCode != 0 || len(out.Stdout) > 0 {
		return refusef("held",
			"%s on host %q may be a session's worktree; remove it there, with `git shepherd reap` if it is",
			checkout.Path, host.Name)
	}
	return nil
}

// sessionOwning returns the session that leases a worktree, or nil. It refuses a worktree with a session's inside it.
func sessionOwning(ctx context.Context, manager *session.Manager, path string) (*sweep.Entry, error) {
	entries, err := manager.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	var owner *sweep.Entry
	for _, entry := range entries {
		if entry.Session == nil || !files.Within(entry.Worktree, path) {
			continue
		}
		if entry.Worktree != path {
			return nil, refusef("held", "the worktree of session %s lies inside %s; reap that first",
				entry.Name(), path)
		}
		owner = &entry
	}
	return owner, nil
}

// refuseIfIgnoredFiles guards what git would delete without a word, such as .env or an ignored clone.
func refuseIfIgnoredFiles(ctx context.Context, manager *session.Manager, path string) error {
	if !files.Exists(path) {
		return nil
	}
	status, err := manager.Repo.Status(ctx, path)
	if err != nil {
		return err
	}
	if len(status.Ignored) > 0 {
		return refusef("held", "%s has ignored files, which would be deleted for good: %s; "+
			"pass %s, or have an undo with `git shepherd adopt` and a reap",
			path, display.Few(status.Ignored, 5), display.Option("force"))
	}
	return nil
}

// reap sweeps one session, and closes its workspace.
func (r RemoveWorktreeRequest) reap(
	ctx context.Context, manager *session.Manager, entry sweep.Entry,
) (*report.RemovedWorktree, error) {
	shells, err := r.bareShells(ctx)
	if err != nil {
		return nil, err
	}
	manager.Sweeper = manager.Sweeper.With(manager.Sweeper.Policy, closingShells{pids: shells})
	outcome, err := manager.Reap(ctx, false, entry.Name())
	if err != nil {
		return nil, err
	}
	if len(outcome.Reaped) == 0 {
		return nil, refusef("held", "it is the worktree of session %s, which the sweep keeps: %s",
			entry.Name(), reasonsKept(outcome))
	}
	removed := &report.RemovedWorktree{Path: entry.Worktree, Reap: new(reapOf(outcome))}
	if err := r.Herdr.CloseWorkspace(ctx, r.WorkspaceID); err != nil {
		removed.Notes = []string{"the workspace was not closed: " + err.Error()}
	}
	return removed, nil
}

// bareShells returns the pids of the workspace's shells. It refuses if a pane runs anything else.
func (r RemoveWorktreeRequest) bareShells(ctx context.Context) ([]int, error) {
	panes, err := r.Herdr.Panes(ctx, r.WorkspaceID)
	if err != nil {
		return nil, err
	}
	var shells []int
	for _, pane := range panes {
		processes, err := r.Herdr.PaneProcesses(ctx, pane.ID)
		if err != nil {
			return nil, err
		}
		if !processes.AtShell() {
			return nil, refusef("held", "it is a session's worktree, and something runs in its pane %s; end that first",
				pane.ID)
		}
		shells = append(shells, processes.ShellPID)
	}
	return shells, nil
}

// closingShells is the rule that the shells of a workspace which is about to close keep nothing live.
type closingShells struct {
	sweep.BaseRule
	pids []int
}

func (r closingShells) Idle(_ context.Context, pids []int) ([]int, error) {
	return slices.DeleteFunc(slices.Clone(pids), func(pid int) bool { return !slices.Contains(r.pids, pid) }), nil
}

func reasonsKept(outcome sweep.Outcome) string {
	var reasons []string
	for _, kept := range outcome.Kept {
		for _, hold := range kept.Holds {
			reasons = append(reasons, fmt.Sprintf("%s: %s (%s)", hold.Code, hold.Detail, hold.Remedy))
		}
	}
	for _, failed := range outcome.Failed {
		reasons = append(reasons, failed.Err.Error())
	}
	return strings.Join(reasons, "; ")
}
