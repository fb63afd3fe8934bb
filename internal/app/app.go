// Package app holds the use cases: one function for each thing that a user can
// ask for, from a request to a report.
//
// The command line, MCP and the dashboard parse their input into a request, call
// one function here, and render its report. Each call opens the repository
// afresh, so the options of one request never reach another.
package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Caller is the part of every request that says who asks. Its zero value stands
// in the working directory, and hears nothing until the report.
type Caller struct {
	// Dir is a folder of the repository.
	Dir string
	// Progress is told what a long call is doing.
	Progress func(stage string)
	// Hint is told what the user should know that is no part of the report.
	Hint func(format string, args ...any)
}

func (c Caller) progress(stage string) {
	if c.Progress != nil {
		c.Progress(stage)
	}
}

func (c Caller) hint(format string, args ...any) {
	if c.Hint != nil {
		c.Hint(format, args...)
	}
}

// open finds the caller's repository, with every feature's rules added to its sweep.
func (c Caller) open(ctx context.Context) (*session.Manager, error) {
	manager, err := wiring.Open(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	manager.Sweeper.Progress = c.progress
	manager.Provision.Say = c.hint
	return manager, nil
}
