package app

import (
	"context"
	"errors"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Entering is the part of a request that says who will work in a session. With
// neither a process nor a command, the session has no holder.
type Entering struct {
	// PID is a process whose running keeps the session live.
	PID int
	// Command runs in the worktree as the session's holder, on this process's terminal.
	// If it exits with 0, the session is released.
	Command []string
	// Ready is given the report as soon as the session can be worked in, which is before
	// Command runs. It may be nil. Its error ends the use case.
	Ready func(*report.Entered) error
}

// firstHolder returns the process that holds the lease at first, or 0 for none.
func (e Entering) firstHolder() (int, error) {
	switch {
	case len(e.Command) == 0:
		return e.PID, nil
	case e.PID != 0:
		return 0, invalidf("a command is its session's holder, so it cannot have %s; pass one of them",
			display.Option("pid"))
	}
	// This process holds the lease until the command has begun.
	return os.Getpid(), session.CheckCommand(e.Command)
}

// announce hands the report to Ready, if there is one.
func (e Entering) announce(entered *report.Entered) error {
	if e.Ready == nil {
		return nil
	}
	return e.Ready(entered)
}

// enter reports a session whose lease has just been taken, and runs its command if it has one.
// With needsSetUp, a session whose set-up failed runs no command.
func (c Caller) enter(
	ctx context.Context, manager *session.Manager, entry sweep.Entry, how Entering, needsSetUp bool,
) (*report.Entered, error) {
	entered := &report.Entered{
		AgentSession: report.AgentSession{Session: sessionOf(entry)},
		SetUpFailure: errorText(manager.Provision.Unready(entry.Session.ID)),
	}
	if err := how.announce(entered); err != nil {
		return nil, err
	}
	if len(how.Command) == 0 || (needsSetUp && entered.SetUpFailure != "") {
		return entered, nil
	}
	manager.Sweeper.Progress = nil // The terminal is the command's now.
	code, released, err := manager.Run(ctx, entry, how.Command, agent.KindOf(how.Command) != "")
	if errors.Is(err, session.ErrNotRun) {
		return nil, err
	}
	if err != nil {
		c.complain(err)
	}
	entered.ExitCode = code
	entered.Released = released
	if code == 0 && err == nil && !released {
		c.hint("Session %s is kept for the grace, since its agent has made no commit. "+
			"Go on with `git shepherd resume %[1]s -- COMMAND`.", entered.ID)
	}
	return entered, nil
}
