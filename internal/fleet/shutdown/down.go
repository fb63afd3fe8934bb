package shutdown

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Options says how firmly to stop.
type Options struct {
	// Wait lets a working agent finish its turn.
	Wait bool
	// Abandon closes the pane of an agent that cannot be asked to exit.
	Abandon bool
	DryRun  bool
	// StopWatch stops the watch, and reports whether there was one.
	StopWatch func() (bool, error)
}

func insideSession() bool { return os.Getenv(session.EnvVar) != "" }

// Down stops the watch, so that it restarts nothing, then the agents, and then herdr's session.
// With an error, it still returns the steps that it took.
func Down(ctx context.Context, f *fleet.Fleet, options Options) ([]Step, error) {
	if options.Abandon && insideSession() {
		return nil, display.Errorf(
			"only the owner may pass %s, and this was run inside a session; run it from a terminal of your own",
			display.Option("abandon"))
	}
	sessions, err := f.All(ctx)
	if err != nil {
		return nil, err
	}
	sessions = slices.DeleteFunc(sessions, func(s *fleet.Session) bool { return !s.MayHavePane() })
	watchSteps := stopWatch(options)

	server, ready, err := f.ServerForNewPanes(ctx)
	if errors.Is(err, pane.ErrNotInstalled) && len(watchSteps) > 0 && len(sessions) == 0 {
		return watchSteps, nil
	}
	if err != nil {
		return watchSteps, err
	}
	steps, err := stopAgents(ctx, sessions, options)
	steps = append(steps, watchSteps...)
	if err != nil {
		return steps, err
	}

	daemon, isDaemon := server.(pane.Daemon)
	if isDaemon && ready {
		step, err := stopDaemon(ctx, f, daemon, sessions, steps, options.DryRun)
		return slices.DeleteFunc(append(steps, step), isNothing), err
	}
	if len(steps) > 0 {
		return steps, nil
	}
	why := "no agent is running"
	if isDaemon {
		why = fmt.Sprintf("session %s is not running", server.Address())
	}
	return []Step{{Result: kept, Text: why + ": nothing to stop"}}, nil
}

func stopWatch(options Options) []Step {
	const subject = "watch"
	switch found, err := options.StopWatch(); {
	case err != nil:
		return []Step{{Subject: subject, Result: failed, Text: err.Error()}}
	case found && options.DryRun:
		return []Step{{Subject: subject, Result: stopped, Text: "would be stopped"}}
	case found:
		return []Step{{Subject: subject, Result: stopped, Text: "stopped"}}
	}
	return nil
}
