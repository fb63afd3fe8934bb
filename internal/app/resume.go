package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/fleet/shutdown"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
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
	s, err := request.find(ctx)
	if IsUnknownName(err) {
		// The whole name of a reaped session may be part of another's, which is not the one that is meant.
		if offer := request.offerUndo(ctx); offer != nil {
			return nil, offer
		}
		s, err = request.findByPart(ctx)
	}
	if err != nil {
		return nil, err
	}
	if s.Fleet.FolderIsMissing(s.Entry) {
		s.Entry, err = s.Fleet.CheckOutAgain(ctx, s.Entry)
		if err != nil {
			return nil, err
		}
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

// offerUndo tells how to get back a session that is not found because it is in the trash.
// For any other name, or if the trash cannot be read, it returns nil.
func (r ResumeRequest) offerUndo(ctx context.Context) error {
	manager, err := r.open(ctx)
	if err != nil || r.Session == "" {
		return nil
	}
	runs, _ := manager.Ledger.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			named := slices.Contains([]string{item.Session, item.Name, item.Branch}, r.Session)
			removed := item.Session != "" && item.Moved == nil && item.Undo != ledger.Restored
			if named && removed {
				return fmt.Errorf("%w: %s is in the trash; bring it back with `%s --only %s`, and resume it then",
					ledger.ErrNoSession, r.Session, report.UndoCommand(run.ID, ""), item.Session)
			}
		}
	}
	return nil
}

// ResumeAll brings back every agent that a crash or a reboot interrupted, each with its conversation.
// It starts herdr's session if that is needed. If a server cannot be asked, it returns both a report and an error.
func ResumeAll(ctx context.Context, caller Caller) (*report.AgentResults, error) {
	agents, err := caller.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	sessions, err := agents.All(ctx)
	if err != nil {
		return nil, err
	}
	interrupted, unknown := launch.Interrupted(ctx, sessions)
	if len(interrupted) > 0 {
		if _, err := shutdown.StartServer(ctx, agents); err != nil {
			return nil, err
		}
	}
	caller.progress("resuming the agents")
	results := fleet.Each(interrupted, func(s *fleet.Session) fleet.Result { return launch.ResumeInPane(ctx, s) })
	outcomes := agentResultsOf("resume", results)
	// herdr resumes some agents by itself as it starts, and those count as reused.
	outcomes.Resumed = new(outcomes.Count(launch.Resumed) + outcomes.Count(launch.Reused))
	return outcomes, unknown
}
