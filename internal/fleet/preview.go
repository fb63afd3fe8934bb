package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/preview"
)

// The results of starting and stopping a preview.
const (
	PreviewRunning = "running"
	// PreviewAsked means that the agent was asked, and nothing listens yet.
	PreviewAsked    = "asked"
	PreviewStopped  = "stopped"
	PreviewNotBound = "not_bound"
	PreviewNotFound = "not_found"
)

// Preview is a session's dev server.
type Preview struct {
	Result string
	Port   int
	// Signalled counts the signals sent. It does not say that the processes ended.
	Signalled int
}

// boundPreview returns the preview's port, or 0, and the session's processes on it.
func (s *Seat) boundPreview(ctx context.Context) (int, []leftover.Leftover, error) {
	listeners, err := s.listeners(ctx)
	var ports []int
	for _, l := range listeners {
		ports = append(ports, l.Ports...)
	}
	port := preview.PickPort(ctx, s.Worktree, ports)
	return port, slices.DeleteFunc(listeners, func(l leftover.Leftover) bool { return !slices.Contains(l.Ports, port) }), err
}

// StartPreview asks the agent to run the dev server, unless one runs, and waits
// for its port. An empty command means that of the worktree's package.json.
func (s *Seat) StartPreview(ctx context.Context, line string) (Preview, error) {
	var port int
	bound := func() (found bool, err error) {
		port, _, err = s.boundPreview(ctx)
		return port != 0, err
	}
	if found, err := bound(); found || err != nil {
		return Preview{Result: PreviewRunning, Port: port}, err
	}
	command := preview.Command{Line: line}
	if line == "" {
		var err error
		if command, err = preview.FindCommand(s.Worktree); err != nil {
			return Preview{}, fmt.Errorf("%w; name the command with --command", err)
		}
	}
	request := fmt.Sprintf("Start the dev server: run `%s` in the background, in %s. Leave it running, and write the number of its port to %s at the top of the checkout.",
		command.Line, cmp.Or(command.Dir, "the top folder"), preview.HintFile)
	if err := s.Reply(ctx, request); err != nil {
		return Preview{}, fmt.Errorf("not delivered: %w", err)
	}
	if s.Here() {
		return Preview{Result: PreviewAsked}, nil // its ports can't be told from anyone else's
	}
	if found, err := poll(ctx, 250*time.Millisecond, s.fleet.agentTimeout, bound); !found {
		return Preview{Result: PreviewAsked}, err
	}
	return Preview{Result: PreviewRunning, Port: port}, nil
}

// StopPreview signals the session's own processes on the preview's port.
func (s *Seat) StopPreview(ctx context.Context, signal syscall.Signal) (Preview, error) {
	port, listeners, err := s.boundPreview(ctx)
	stopped := Preview{Result: PreviewNotBound}
	for _, l := range listeners {
		if failed := l.Signal(signal); failed == nil {
			stopped = Preview{Result: PreviewStopped, Port: port, Signalled: stopped.Signalled + 1}
		} else if l.Running() {
			err = errors.Join(err, fmt.Errorf("signal pid %d: %w", l.PID, failed))
		}
	}
	return stopped, err
}

// idlePreview tracks one dev server while its agent does nothing.
type idlePreview struct {
	Key     string    `json:"key"`
	Since   time.Time `json:"since"`
	Signals int       `json:"signals,omitempty"`
}

// StopIdlePreviews signals each preview whose agent has not been seen working for
// shepherd.previewIdle: with TERM, at the next call with KILL, and then no more. It returns those signalled.
func (f *Fleet) StopIdlePreviews(ctx context.Context, seats []*Seat) ([]Outcome, error) {
	if f.previewIdle == 0 {
		return nil, nil
	}
	statuses, err := Statuses(ctx, seats)
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, s := range seats {
		if s.Agent == nil {
			continue
		}
		result, failed := s.tendPreview(ctx, statuses[s] == string(herdr.Working), f.previewIdle)
		if err = errors.Join(err, failed); result != "" {
			outcomes = append(outcomes, Outcome{Seat: s, Result: result})
		}
	}
	return outcomes, err
}

func (s *Seat) tendPreview(ctx context.Context, working bool, idle time.Duration) (result string, err error) {
	_, listeners, err := s.boundPreview(ctx)
	if err != nil {
		return "", err
	}
	state, now, signals := s.Agent.Preview, s.fleet.Ledger.Now().UTC(), []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL}
	switch {
	case working || len(listeners) == 0:
		state = idlePreview{}
	case !slices.ContainsFunc(listeners, func(l leftover.Leftover) bool { return l.Key == state.Key }):
		state = idlePreview{Key: listeners[0].Key, Since: now}
	case now.Sub(state.Since) >= idle && state.Signals < len(signals):
		_, err = s.StopPreview(ctx, signals[state.Signals])
		result = []string{"TERM", "KILL"}[state.Signals]
		state.Signals++
	}
	if state != s.Agent.Preview {
		err = errors.Join(err, s.update(ctx, func(r *Record) { r.Preview = state }))
	}
	return result, err
}
