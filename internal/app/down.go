package app

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/app/watch"
	"github.com/gitshepherd/git-shepherd/internal/fleet/shutdown"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// DownRequest says how firmly to stop the agents.
type DownRequest struct {
	Caller
	// Wait lets a working agent finish its turn.
	Wait bool
	// Abandon closes the pane of an agent that cannot be asked to exit.
	Abandon bool
	DryRun  bool
}

// Down stops the watch, every free agent, and herdr's session. If it fails after
// some steps, it returns both a report of those and the error.
func Down(ctx context.Context, request DownRequest) (*report.Steps, error) {
	agents, err := request.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	request.progress("stopping the agents")
	steps, err := shutdown.Down(ctx, agents, shutdown.Options{
		Wait:      request.Wait,
		Abandon:   request.Abandon,
		DryRun:    request.DryRun,
		StopWatch: func() (bool, error) { return watch.Stop(ctx, agents.Repo, request.DryRun) },
	})
	if err != nil && len(steps) == 0 {
		return nil, err
	}
	down := stepsOf("down", steps)
	down.DryRun = request.DryRun
	return down, err
}

// Up starts herdr's session, and resumes the agents that Down stopped. It reports as Down does.
func Up(ctx context.Context, caller Caller) (*report.Steps, error) {
	agents, err := caller.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	caller.progress("resuming the agents")
	steps, err := shutdown.Up(ctx, agents)
	if err != nil && len(steps) == 0 {
		return nil, err
	}
	return stepsOf("up", steps), err
}

func stepsOf(command string, steps []shutdown.Step) *report.Steps {
	return &report.Steps{
		Schema:     report.Schema(command),
		Steps:      convert(steps, func(step shutdown.Step) report.Step { return report.Step(step) }),
		Unfinished: slices.ContainsFunc(steps, shutdown.Step.Unfinished),
	}
}
