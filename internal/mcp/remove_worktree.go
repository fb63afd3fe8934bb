package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// removeWorktree leaves to herdr only a worktree that is surely no session's.
func removeWorktree(ctx context.Context, c *herdr.Client, in worktreeArgs) (reply, error) {
	workspace, err := c.Workspace(ctx, in.WorkspaceID)
	if err != nil {
		return reply{}, err
	}
	checkout := workspace.Checkout
	if checkout == nil || !checkout.Linked {
		return reply{}, failf("not_linked_worktree", `workspace %s was not opened on a linked worktree; see herdr_worktree{action:"list"}`, workspace.ID)
	}
	var m *session.Manager
	var leased *sweep.Entry
	if host, remote := c.Runner.(herdr.Host); remote {
		err = refuseIfLeasing(ctx, host, checkout)
	} else {
		m, leased, err = sessionIn(ctx, checkout)
	}
	if err != nil {
		return reply{}, err
	}
	if leased != nil {
		return reapWorktree(ctx, c, m, *leased, workspace.ID)
	}
	if m != nil && !in.Force {
		if err := refuseIfIgnoring(ctx, m, checkout.Path); err != nil {
			return reply{}, err
		}
	}
	path, err := c.RemoveWorktree(ctx, workspace.ID, in.Force)
	return reply{Path: path, Hint: "its branch is kept; shepherd_reap removes that once it has landed"}, err
}

// refuseIfIgnoring guards what git would delete without a word, such as .env or an ignored clone.
func refuseIfIgnoring(ctx context.Context, m *session.Manager, path string) error {
	if !files.Exists(path) {
		return nil
	}
	status, err := m.Repo.Status(ctx, path)
	if err == nil && len(status.Ignored) > 0 {
		return failf("held", `%s has ignored files, which would be deleted for good: %s; pass "force", or have an undo with `+
			"`git shepherd adopt` and a reap", path, display.Few(status.Ignored, 5))
	}
	return err
}

// sessionIn returns the session that leases a checkout, or nil.
func sessionIn(ctx context.Context, checkout *herdr.Checkout) (*session.Manager, *sweep.Entry, error) {
	m, err := wiring.Open(ctx, checkout.RepoRoot)
	if err != nil {
		return nil, nil, err
	}
	entries, err := m.Sweeper.Entries(ctx)
	var leased *sweep.Entry
	path := files.RealPath(checkout.Path)
	for _, entry := range entries {
		switch {
		case entry.Session == nil || entry.Worktree == "":
		case entry.Worktree == path:
			leased = &entry
		case files.Within(entry.Worktree, path):
			return nil, nil, failf("held", "the worktree of session %s lies inside %s; reap that first", entry.Name(), path)
		}
	}
	return m, leased, err
}

// reapWorktree sweeps one session. The workspace is about to close, so its bare shells keep nothing live.
func reapWorktree(ctx context.Context, c *herdr.Client, m *session.Manager, entry sweep.Entry, workspaceID string) (reply, error) {
	shells, err := bareShells(ctx, c, workspaceID)
	if err != nil {
		return reply{}, err
	}
	idle := m.Sweeper.Idle
	m.Sweeper.Idle = func(pid int) bool { return shells[pid] || idle != nil && idle(pid) }
	outcome, err := m.Reap(ctx, false, entry.Name())
	if err != nil {
		return reply{}, err
	}
	if len(outcome.Reaped) == 0 {
		return reply{}, failf("held", "it is the worktree of session %s, which the sweep keeps: %s", entry.Name(), whyKept(outcome))
	}
	r := reapReply(outcome, false)
	r.Path = entry.Worktree
	if err := c.CloseWorkspace(ctx, workspaceID); err != nil {
		r.Notes = []string{"the workspace was not closed: " + err.Error()}
	}
	return r, nil
}

func bareShells(ctx context.Context, c *herdr.Client, workspaceID string) (map[int]bool, error) {
	panes, err := c.Panes(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	shells := map[int]bool{}
	for _, pane := range panes {
		processes, err := c.PaneProcesses(ctx, pane.ID)
		if err != nil {
			return nil, err
		}
		if !processes.AtShell() {
			return nil, failf("held", "it is a session's worktree, and something runs in its pane %s; end that first", pane.ID)
		}
		shells[processes.ShellPID] = true
	}
	return shells, nil
}

func whyKept(outcome sweep.Outcome) string {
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

// refuseIfLeasing asks the host's git for leases. The sweep's rules can be applied only where the repository is.
func refuseIfLeasing(ctx context.Context, host herdr.Host, checkout *herdr.Checkout) error {
	ctx, cancel := context.WithTimeout(ctx, host.Client().Timeout)
	defer cancel()
	host.Herdr = "git"
	out, err := host.Run(ctx, []string{"-C", checkout.RepoRoot, "for-each-ref", "--count=1", ledger.LeaseRef("*")})
	if err == nil && (out.ExitCode != 0 || len(out.Stdout) > 0) {
		return failf("held", "%s on host %q may be a session's worktree; remove it there, with `git shepherd reap` if it is", checkout.Path, host.Name)
	}
	return err
}
