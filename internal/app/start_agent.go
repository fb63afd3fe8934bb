package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// Task is the part of a start that describes an agent in a pane. Its zero value means no agent.
type Task struct {
	// Agent is a kind of agent, such as "claude". Every other field needs it.
	Agent  string
	Model  string
	Prompt string
	// Issue is text added to the prompt.
	Issue string
	// Role is "orchestrator" or "operator", for an agent that only the owner may stop.
	Role string
	// Images are the paths of files to attach.
	Images []string
	// AgentArgs go to the agent as they are.
	AgentArgs []string
	// Here works in the main checkout, with no branch or worktree.
	Here bool
}

// checkUnused refuses the options of an agent in a start that has none.
func (t Task) checkUnused() error {
	options := []struct {
		name  display.Option
		given bool
	}{
		{name: "prompt", given: t.Prompt != ""},
		{name: "model", given: t.Model != ""},
		{name: "image", given: len(t.Images) > 0},
		{name: "issue", given: t.Issue != ""},
		{name: "role", given: t.Role != ""},
		{name: "here", given: t.Here},
		{name: "agent-args", given: len(t.AgentArgs) > 0},
	}
	for _, option := range options {
		if option.given {
			return invalidf("%s is for an agent; add %s KIND", option.name, display.Option("agent"))
		}
	}
	return nil
}

// startWithAgent is Start for a request that has a Task.
func (r StartRequest) startWithAgent(ctx context.Context) (*report.Entered, error) {
	if r.PID != 0 {
		return nil, invalidf("an agent is its session's holder, so it cannot have %s; pass one of them",
			display.Option("pid"))
	}
	agents, err := r.openFleet(ctx, r.PlanOptions)
	if err != nil {
		return nil, err
	}
	start, flags, checkout, err := r.prepare(ctx, agents.Manager)
	if err != nil {
		return nil, err
	}
	task := record.Task{
		Kind:   r.Agent,
		Model:  r.Model,
		Prompt: r.Prompt,
		Issue:  r.Issue,
		Role:   r.Role,
		Args:   r.AgentArgs,
		Images: r.Images,
	}
	r.progress("starting " + r.Agent)
	request := launch.Request{StartRequest: start, Task: task, Here: r.Here, Flags: flags}
	started, err := launch.Start(ctx, agents, request)
	if err != nil {
		return nil, errors.Join(err, checkout.Abandon(ctx))
	}
	r.sweepAfterStart(ctx, started.ID())
	entered := enteredByAgent(started, "")
	return entered, r.announce(entered)
}
