// Package shutdown is down and up: it stops every agent that is free, and brings them back with their conversations.
package shutdown

import (
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// The results of a step, beside those of launch.Resume.
const (
	stopped = "stopped"
	closed  = "closed"
	left    = "left"
	failed  = "failed"
	kept    = "kept"
	cleared = "cleared"
	started = "started"
)

// Step is one line of what down or up did. The zero value stands for nothing to tell.
type Step struct {
	// Subject is a session's label, or "session NAME" for one of the multiplexer's.
	Subject string
	// Session is the ID of a session of ours.
	Session string
	// Result is stopped, closed, left, failed, kept, cleared, started, resumed or reused.
	Result string
	Text   string
}

// Unfinished reports that the step is of something that should have been done.
func (s Step) Unfinished() bool { return s.Result == left || s.Result == failed }

func isNothing(step Step) bool { return step == Step{} }

func sessionStep(s *fleet.Session, result, format string, args ...any) Step {
	return Step{Subject: s.Label(), Session: s.ID(), Result: result, Text: fmt.Sprintf(format, args...)}
}

func serverStep(server pane.Server, result, format string, args ...any) Step {
	return Step{Subject: "session " + server.Address().String(), Result: result, Text: fmt.Sprintf(format, args...)}
}
