// Package app holds the use cases: one function for each thing that a user can
// ask for, from a request to a report.
//
// The command line, MCP and the dashboard parse their input into a request, call
// one function here, and render its report. Each call opens the repository
// afresh, so the options of one request never reach another.
package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Caller is the part of every request that says who asks. Its zero value uses
// the working directory, and drops progress and hints.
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

// relay turns a hook's messages into hints, and its error into a warning.
func (c Caller) relay(said []string, fault error) {
	for _, line := range said {
		c.hint("git shepherd: %s", line)
	}
	if fault != nil {
		c.complain(fmt.Errorf("warning: %w", fault))
	}
}

// complain tells the user of an error that does not stop the use case.
func (c Caller) complain(err error) {
	c.hint("git shepherd: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
}

// ForOneProcess returns a context under which the use cases share what they have just read of
// git's config. It is for a face that never changes its own environment.
func ForOneProcess(ctx context.Context) context.Context { return git.WithMemo(ctx) }
