package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/steer"
)

// The states of a preview after Start or Stop.
const (
	Running = "running"
	// Asked means that the agent was asked, and nothing listens yet.
	Asked    = "asked"
	Stopped  = "stopped"
	NotBound = "not_bound"
	NotFound = "not_found"
)

// Preview is a session's dev server.
type Preview struct {
	State string
	Port  int
	// Signalled counts the signals sent. It does not say that the processes ended.
	Signalled int
}

// find returns the preview's port, or 0, and the session's processes on it.
func find(ctx context.Context, s *fleet.Session) (int, []leftover.Leftover, error) {
	listeners, err := s.Listeners(ctx)
	var ports []int
	for _, listener := range listeners {
		ports = append(ports, listener.Ports...)
	}
	port := PickPort(ctx, s.Worktree, ports)
	elsewhere := func(listener leftover.Leftover) bool { return !slices.Contains(listener.Ports, port) }
	return port, slices.DeleteFunc(listeners, elsewhere), err
}

// Start asks the agent to run the dev server, unless one runs, and waits
// for its port. An empty line means the command in the worktree's package.json.
func Start(ctx context.Context, s *fleet.Session, line string) (Preview, error) {
	port, _, err := find(ctx, s)
	if port != 0 || err != nil {
		return Preview{State: Running, Port: port}, err
	}
	command := Command{Line: line}
	if line == "" {
		command, err = FindCommand(s.Worktree)
		if err != nil {
			return Preview{}, display.Errorf("%w; name the command with %s", err, display.Option("command"))
		}
	}
	message := fmt.Sprintf("Start the dev server: run `%s` in the background, in %s. "+
		"Leave it running, and write the number of its port to %s at the top of the checkout.",
		command.Line, cmp.Or(command.Dir, "the top folder"), HintFile)
	if err := steer.Reply(ctx, s, message); err != nil {
		return Preview{}, fmt.Errorf("not delivered: %w", err)
	}
	if s.InMainCheckout() {
		// Its ports can't be told from anyone else's.
		return Preview{State: Asked}, nil
	}
	found, err := pane.Poll(ctx, 250*time.Millisecond, s.Fleet.Settings.AgentTimeout, func() (bool, error) {
		var err error
		port, _, err = find(ctx, s)
		return port != 0, err
	})
	if !found {
		return Preview{State: Asked}, err
	}
	return Preview{State: Running, Port: port}, nil
}

// Stop signals the session's own processes on the preview's port.
func Stop(ctx context.Context, s *fleet.Session, signal syscall.Signal) (Preview, error) {
	port, listeners, err := find(ctx, s)
	signalled := 0
	for _, listener := range listeners {
		if failure := listener.Signal(signal); failure == nil {
			signalled++
		} else if listener.Running() {
			err = errors.Join(err, fmt.Errorf("signal pid %d: %w", listener.PID, failure))
		}
	}
	if signalled == 0 {
		return Preview{State: NotBound}, err
	}
	return Preview{State: Stopped, Port: port, Signalled: signalled}, err
}
