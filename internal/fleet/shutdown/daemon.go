package shutdown

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// unclearedMark holds the socket of a session of herdr that we stopped, and that herdr still lists.
func unclearedMark(f *fleet.Fleet) string { return f.Repo.StateDir("stopped-herdr") }

// stopDaemon stops herdr's session if it is a named one that holds nothing any more.
func stopDaemon(
	ctx context.Context, f *fleet.Fleet, daemon pane.Daemon, sessions []*fleet.Session, steps []Step, dryRun bool,
) (Step, error) {
	standing, err := daemon.Standing(ctx)
	if err != nil {
		return Step{}, err
	}
	if standing == pane.Default {
		return serverStep(daemon, kept, "herdr's default session is never stopped"), nil
	}
	panes, err := daemon.Panes(ctx)
	if err != nil {
		return Step{}, err
	}
	ours, foreign := countRemaining(daemon.Address(), panes, sessions, steps)
	switch {
	//safety:false down stops no server that still has an agent of ours
	case ours > 0:
		return serverStep(daemon, left, "not stopped, %s left in it", display.Count(ours, "agent")), nil
	//safety:false down stops no server that has another's pane
	case foreign > 0:
		held := display.Count(foreign, "pane")
		return serverStep(daemon, kept, "not stopped, it holds %s that this repository did not open", held), nil
	case standing != pane.Named:
		return serverStep(daemon, kept, "not stopped, it is none of herdr's named sessions"), nil
	case dryRun:
		return serverStep(daemon, cleared, "would be stopped and cleared"), nil
	}

	mark := unclearedMark(f)
	if err := files.Write(mark, []byte(daemon.Address().Socket), 0o600); err != nil {
		return Step{}, err
	}
	if err := daemon.Stop(ctx); err != nil {
		return Step{}, errors.Join(err, os.Remove(mark))
	}
	if err := daemon.Forget(ctx); err != nil {
		// The mark stays, so up tries again.
		return serverStep(daemon, stopped, "stopped; it did not clear"), nil //nolint:nilerr // The step says so.
	}
	// A stale mark only makes up clear the session again.
	_ = os.Remove(mark)
	return serverStep(daemon, cleared, "stopped and cleared"), nil
}

// countRemaining counts what keeps a server from being stopped: our agents that the steps left,
// even those that are out of reach, and the panes that are not ours.
func countRemaining(
	server pane.Address, panes []pane.Pane, sessions []*fleet.Session, steps []Step,
) (ours, foreign int) {
	ourTerminals := map[string]bool{}
	for _, s := range sessions {
		if !s.HasPane() || s.Agent.Pane.Server.Socket != server.Socket {
			continue
		}
		ourTerminals[s.Agent.Pane.TerminalID] = true
		if slices.ContainsFunc(steps, func(step Step) bool { return step.Session == s.ID() && step.Unfinished() }) {
			ours++
		}
	}
	for _, p := range panes {
		if !ourTerminals[p.Terminal] {
			foreign++
		}
	}
	return ours, foreign
}

// StartServer starts the server for new panes, if that is one which must be started. The step says what it found.
func StartServer(ctx context.Context, f *fleet.Fleet) (Step, error) {
	server, ready, err := f.ServerForNewPanes(ctx)
	if err != nil {
		return Step{}, err
	}
	daemon, isDaemon := server.(pane.Daemon)
	if !isDaemon {
		return serverStep(server, kept, "tmux starts it with its first agent"), nil
	}
	step := serverStep(server, kept, "already running")
	if !ready {
		if marked, _ := os.ReadFile(unclearedMark(f)); string(marked) == server.Address().Socket {
			// If the session stays, herdr restores what it held, which was nothing.
			_ = daemon.Forget(ctx)
		}
		if err := daemon.Start(ctx, fleet.ServerEnv()); err != nil {
			return Step{}, err
		}
		step = serverStep(server, started, "started")
	}
	// From now on the session may hold others' panes, so it must not be cleared. The mark is usually missing.
	_ = os.Remove(unclearedMark(f))
	return step, nil
}
