package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Down stops the agents, then whatever stopWatch stops, then herdr's session.
// StopWatch runs first, so that the watch restarts nothing, and reports whether there was one.
func (f *Fleet) Down(ctx context.Context, opts DownOptions, stopWatch func() (bool, error)) ([]Step, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	seats, err := f.All(ctx)
	if err != nil {
		return nil, err
	}
	var watch []Step
	switch stopped, err := stopWatch(); {
	case err != nil:
		watch = []Step{{Subject: "watch", Result: "failed", Text: err.Error()}}
	case stopped && opts.DryRun:
		watch = []Step{{Subject: "watch", Result: "stopped", Text: "would be stopped"}}
	case stopped:
		watch = []Step{{Subject: "watch", Result: "stopped", Text: "stopped"}}
	}
	server, running, err := f.server(ctx)
	if errors.Is(err, herdr.ErrNotInstalled) && watch != nil && !slices.ContainsFunc(seats, (*Seat).HasPane) {
		return watch, nil
	}
	if err != nil {
		return watch, err
	}
	ours := map[string]string{} // the session of each terminal
	for _, s := range seats {
		if s.HasPane() {
			ours[s.Agent.Pane.TerminalID] = s.ID()
		}
	}
	steps, err := f.StopAgents(ctx, seats, opts)
	switch steps = append(steps, watch...); {
	case err != nil:
	case running:
		var step Step
		step, err = f.stopServer(ctx, server, ours, steps, opts.DryRun)
		steps = append(steps, step)
	case len(steps) == 0:
		steps = []Step{{Result: "kept", Text: fmt.Sprintf("session %s is not running: nothing to stop", server)}}
	}
	return slices.DeleteFunc(steps, func(step Step) bool { return step.Result == "" }), err
}

func serverStep(server Server, result, format string, args ...any) Step {
	return Step{Subject: "session " + server.String(), Result: result, Text: fmt.Sprintf(format, args...)}
}

// stopServer stops herdr's session if it is a named one that holds nothing any more.
func (f *Fleet) stopServer(ctx context.Context, server Server, ours map[string]string, done []Step, dryRun bool) (Step, error) {
	client := f.client(server)
	listed, err := f.listedSession(ctx, server)
	if err != nil {
		return Step{}, err
	}
	if listed.Default {
		return serverStep(server, "kept", "herdr's default session is never stopped"), nil
	}
	panes, err := client.Panes(ctx, "")
	if err != nil {
		return Step{}, err
	}
	left, foreign := 0, 0
	for _, pane := range panes {
		id, known := ours[pane.TerminalID]
		if !known {
			foreign++
		} else if !dryRun || slices.ContainsFunc(done, func(step Step) bool { return step.Session == id && step.Unfinished() }) {
			left++
		}
	}
	switch {
	case left > 0:
		return serverStep(server, "left", "not stopped, %s left in it", display.Count(left, "agent")), nil
	case foreign > 0:
		return serverStep(server, "kept", "not stopped, it holds %s that this repository did not open", display.Count(foreign, "pane")), nil
	case listed.Name == "":
		return serverStep(server, "kept", "not stopped, it is none of herdr's named sessions"), nil
	case dryRun:
		return serverStep(server, "cleared", "would be stopped and cleared"), nil
	}
	if err := files.Write(f.unclearedMark(), []byte(server.Socket), 0o600); err != nil {
		return Step{}, err
	}
	if err := client.StopSession(ctx, listed.Name); err != nil {
		return Step{}, errors.Join(err, os.Remove(f.unclearedMark()))
	}
	if !f.clearServer(ctx, server) {
		return serverStep(server, "stopped", "stopped; it did not clear"), nil
	}
	return serverStep(server, "cleared", "stopped and cleared"), nil
}

// unclearedMark holds the socket of a session that we stopped, and herdr still lists.
func (f *Fleet) unclearedMark() string { return f.Repo.StateDir("stopped-herdr") }

// clearServer deletes a session that we stopped, retrying while herdr reports it running.
func (f *Fleet) clearServer(ctx context.Context, server Server) bool {
	cleared, _ := poll(ctx, 50*time.Millisecond, f.herdrTimeout, func() (bool, error) {
		failed := f.client(server).DeleteSession(ctx, server.Name)
		if failed == nil {
			return true, nil
		}
		if listed, err := f.listedSession(ctx, server); err == nil && listed.Running {
			return false, nil
		}
		// It may have stopped since the attempt.
		failed = f.client(server).DeleteSession(ctx, server.Name)
		return failed == nil, failed
	})
	if cleared {
		_ = os.Remove(f.unclearedMark()) // a stale mark only makes up clear it again
	}
	return cleared
}

// Up starts herdr's session, and resumes the agents that Down stopped.
func (f *Fleet) Up(ctx context.Context) ([]Step, error) {
	server, running, err := f.server(ctx)
	if err != nil {
		return nil, err
	}
	steps := []Step{serverStep(server, "kept", "already running")}
	if !running {
		if marked, _ := os.ReadFile(f.unclearedMark()); string(marked) == server.Socket && server.Name != defaultSession {
			f.clearServer(ctx, server) // if it stays, herdr restores what it held, which was nothing
		}
		if err := f.startServer(ctx, server); err != nil {
			return nil, err
		}
		steps[0] = serverStep(server, "started", "started")
	}
	_ = os.Remove(f.unclearedMark()) // from now on the session may hold others' panes
	seats, err := f.All(ctx)
	seats = slices.DeleteFunc(seats, func(s *Seat) bool { return !s.Session.Flags.Stopped })
	resumed := make([]Step, len(seats))
	each(len(seats), func(i int) {
		outcome := seats[i].Resume(ctx, false)
		if resumed[i] = seats[i].step(outcome.Result, "%s", outcome.Result); outcome.Err != nil {
			resumed[i] = seats[i].step("failed", "not resumed: %v", outcome.Err)
		}
	})
	return append(steps, resumed...), err
}
