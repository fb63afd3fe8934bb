// Package proc tells whether a process still runs, and which processes work in
// a folder. It never signals anything.
package proc

import (
	"errors"
	"fmt"
	"os"
)

// Identity names one process for good: a pid alone can be reused.
type Identity struct {
	PID       int    `json:"pid"`
	Start     string `json:"start"` // the system's own stamp, compared only for equality
	Host      string `json:"host"`
	Boot      string `json:"boot"`
	Namespace string `json:"pid_namespace"`
}

// State is what is known of a process.
type State int

// The zero State is Unknown.
const (
	Unknown State = iota // on another machine, in another pid namespace, or hidden
	Running
	Gone
)

// ErrNoProcess is returned for a pid that names no running process.
var ErrNoProcess = errors.New("no such process")

// Identify returns the identity of a running process.
func Identify(pid int) (Identity, error) {
	if pid <= 0 {
		return Identity{}, fmt.Errorf("pid %d: %w", pid, ErrNoProcess)
	}
	start, err := startStamp(pid)
	if err != nil {
		return Identity{}, fmt.Errorf("pid %d: %w", pid, err)
	}
	id := here()
	id.PID = pid
	id.Start = start
	return id, nil
}

// Absent reports that no process has the pid.
func Absent(pid int) bool {
	_, err := Identify(pid)
	return errors.Is(err, ErrNoProcess)
}

func here() Identity {
	host, _ := os.Hostname()
	boot, namespace := scope()
	return Identity{Host: host, Boot: boot, Namespace: namespace}
}

// State looks for the process now.
func (id Identity) State() State {
	now := here()
	if id.Boot != now.Boot {
		if id.Host == now.Host && id.Boot != "" && now.Boot != "" {
			return Gone // this machine has restarted
		}
		return Unknown
	}
	if id.Namespace != now.Namespace || id.PID <= 0 {
		return Unknown
	}
	start, err := startStamp(id.PID)
	switch {
	case errors.Is(err, ErrNoProcess):
		return Gone
	case err != nil:
		return Unknown
	case start != id.Start:
		return Gone
	}
	return Running
}
