package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/fleet/steer"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// MaxMessage is the most bytes in one message to an agent.
const MaxMessage = agent.MaxMessage

// ReplyRequest is a message for one session's agent.
type ReplyRequest struct {
	SessionRequest
	Text string
}

// Reply sends an agent one message. A message that is not delivered is a row of the report.
func Reply(ctx context.Context, request ReplyRequest) (*report.AgentResults, error) {
	s, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	return send(ctx, "reply", []*fleet.Session{s}, request.Text)
}

// MessageRequest is a message for several agents.
type MessageRequest struct {
	Agents
	Text string
}

// Broadcast sends one message to many agents. If a repository was left out, it returns both a report and an error.
func Broadcast(ctx context.Context, request MessageRequest) (*report.AgentResults, error) {
	sessions, leftOut := request.audience(ctx)
	if leftOut != nil && len(sessions) == 0 {
		return nil, leftOut
	}
	outcomes, err := send(ctx, "broadcast", sessions, request.Text)
	if err != nil {
		return nil, err
	}
	return outcomes, leftOut
}

func send(ctx context.Context, command string, sessions []*fleet.Session, text string) (*report.AgentResults, error) {
	results, err := steer.Broadcast(ctx, sessions, text)
	if err != nil {
		return nil, err
	}
	outcomes := agentResultsOf(command, results)
	outcomes.Sent = new(outcomes.Count(steer.Sent))
	return outcomes, nil
}

// audience is find, where all means those that have a pane, but for the caller's own.
func (a Agents) audience(ctx context.Context) ([]*fleet.Session, error) {
	sessions, err := a.find(ctx)
	if len(a.Sessions) == 0 {
		sessions = steer.Audience(sessions)
	}
	return sessions, err
}

// Halt interrupts the agents that are working, and checks that they stopped. It halts
// what it can reach, so it always returns a report. With an error, that is not the whole story.
func Halt(ctx context.Context, request Agents) (*report.AgentResults, error) {
	sessions, leftOut := request.audience(ctx)
	request.progress("halting")
	results, err := steer.Halt(ctx, sessions)
	outcomes := agentResultsOf("halt", results)
	outcomes.Halted = new(outcomes.Count(steer.Halted))
	return outcomes, errors.Join(leftOut, err)
}

// Retry tells the agents that a usage limit halted to carry on. An empty text stands for the usual words.
func Retry(ctx context.Context, request MessageRequest) (*report.AgentResults, error) {
	sessions, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	request.progress("retrying")
	results, err := steer.Retry(ctx, sessions, request.Text)
	if err != nil {
		return nil, err
	}
	outcomes := agentResultsOf("retry", results)
	outcomes.Steered = new(outcomes.Count(steer.Steered))
	outcomes.Resumed = new(outcomes.Count(launch.Resumed))
	return outcomes, nil
}
