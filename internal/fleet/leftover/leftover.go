// Package leftover finds the servers that would outlive a session, and ends
// them without ever hitting another process.
package leftover

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"

	psnet "github.com/shirou/gopsutil/v4/net"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// The kinds of leftover.
const (
	// Process listens on a TCP port, and works in one of the session's folders.
	Process = "process"
	// System is a port that the agent asked a system service to serve.
	System = "system"
)

// Leftover is one thing that would go on running.
type Leftover struct {
	// Key names it for good: a process's key holds its start time.
	Key   string
	Kind  string
	Name  string
	Ports []int
	PID   int
	// Command turns a System leftover off.
	Command []string

	identity proc.Identity
}

// neverOffered may listen too, but is an agent, or ours.
var neverOffered = []string{"claude", "codex", "gemini", "cursor-agent", "opencode", "herdr", "tmux", "git-shepherd"}

// Listeners returns the processes that work inside dirs and listen on TCP.
func Listeners(ctx context.Context, dirs ...string) ([]Leftover, error) {
	processes, err := proc.ScanIn(dirs, git.OwnCall)
	if err != nil {
		return nil, err
	}
	found := []Leftover{}
	for _, p := range processes {
		identity, err := proc.Identify(p.PID)
		if err != nil || p.Own || slices.Contains(neverOffered, p.Name) {
			continue
		}
		sockets, err := psnet.ConnectionsPidWithContext(ctx, "tcp", int32(p.PID))
		if identity.State() != proc.Running {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("list the ports of pid %d: %w", p.PID, err)
		}
		if ports := listening(sockets); len(ports) > 0 {
			key := fmt.Sprintf("%s:%d:%s", Process, p.PID, identity.Start)
			found = append(found, Leftover{
				Key:      key,
				Kind:     Process,
				Name:     p.Name,
				Ports:    ports,
				PID:      p.PID,
				identity: identity,
			})
		}
	}
	return found, nil
}

func listening(sockets []psnet.ConnectionStat) []int {
	var ports []int
	for _, socket := range sockets {
		if socket.Status == "LISTEN" {
			ports = append(ports, int(socket.Laddr.Port))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// Running reports whether a Process leftover is still there.
func (l Leftover) Running() bool { return l.Kind == Process && l.identity.State() == proc.Running }

// Signal signals a Process leftover, if its pid still names the same process.
func (l Leftover) Signal(signal syscall.Signal) error { return Signal(l.identity, signal) }

// Signal signals a process, or returns os.ErrProcessDone if it is not certainly that one.
func Signal(identity proc.Identity, signal syscall.Signal) error {
	// On Linux the handle pins the process, so take it before the check.
	process, err := os.FindProcess(identity.PID)
	if err != nil {
		return err
	}
	defer process.Release() //nolint:errcheck // nothing to do about it
	if identity.State() != proc.Running {
		return os.ErrProcessDone
	}
	return process.Signal(signal)
}

// End asks a leftover to stop. A process may take its time, or refuse.
func (l Leftover) End(ctx context.Context) error {
	if l.Kind == System {
		return runCommand(ctx, l.Command)
	}
	return l.Signal(syscall.SIGTERM)
}
