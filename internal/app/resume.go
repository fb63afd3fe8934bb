package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// ResumeRequest names a session to take up again. With a process or a command,
// that becomes its holder. Otherwise a session that has an agent gets its agent back.
type ResumeRequest struct {
	SessionRequest
	Entering
	// Force replaces an agent that still runs.
	Force bool
}

// Resume takes a session's lease again, after a crash or a release.
func Resume(ctx context.Context, request ResumeRequest) (*report.Entered, error) {
	holder, err := request.firstHolder()
	if err != nil {
		return nil, err
	}
	s, err := request.findByPart(ctx)
	if err != nil {
		return nil, err
	}
	if holder == 0 && s.HasAgent() {
		return request.resumeAgent(ctx, s)
	}
	if request.Force {
		return nil, invalidf("%s restarts the agent of a session that was started with %s; leave it out",
			display.Option("force"), display.Option("agent"))
	}
	entry, err := s.Fleet.Resume(ctx, s.Session.FullID(), holder)
	if err != nil {
		return nil, err
	}
	return request.enter(ctx, s.Fleet.Manager, entry, request.Entering, false)
}

func (r ResumeRequest) resumeAgent(ctx context.Context, s *fleet.Session) (*report.Entered, error) {
	r.progress("resuming " + s.Label())
	result := launch.Resume(ctx, s, r.Force)
	if result.Note != "" {
		r.hint("%s: %s", s.Label(), result.Note)
	}
	if result.Err != nil {
		return nil, errors.Join(fmt.Errorf("session %s was not resumed", s.ID()), result.Err)
	}
	entered := enteredByAgent(s, result.Word)
	return entered, r.announce(entered)
}
