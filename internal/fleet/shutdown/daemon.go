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
	ours, foreign := countRemaining(panes, sessions, steps, dryRun)
	switch {
	case ours > 0:
		return serverStep(daemon, left, "not stopped, %s left in it", display.Count(ours, "agent")), nil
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
	if daemon.Forget(ctx) != nil {
		// The mark stays, so up tries again.
		return serverStep(daemon, stopped, "stopped; it did not clear"), nil //nolint:nilerr // The step says so.
	}
	// A stale mark only makes up clear the session again.
	_ = os.Remove(mark)
	return serverStep(daemon, cleared, "stopped and cleared"), nil
}

// countRemaining counts the panes that are left after the steps, or in a dry run would be.
func countRemaining(panes []pane.Pane, sessions []*fleet.Session, steps []Step, dryRun bool) (ours, foreign int) {
	owners := map[string]string{}
	for _, s := range sessions {
		if s.HasPane() {
			owners[s.Agent.Pane.TerminalID] = s.ID()
		}
	}
	for _, p := range panes {
		owner, known := owners[p.Terminal]
		wouldStay := slices.ContainsFunc(steps, func(step Step) bool { return step.Session == owner && step.Unfinished() })
		if !known {
			foreign++
		} else if !dryRun || wouldStay {
			ours++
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
