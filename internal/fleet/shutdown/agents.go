package shutdown

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/ledger"
)

var unknownKind = console.Refusal{
	Why:    "the state doesn't say which CLI it runs, so it can't be asked to exit",
	Remedy: console.AbandonCloses + " without typing",
}

// stopAgents asks each agent that is free to exit, sees it go, and closes its pane.
func stopAgents(ctx context.Context, sessions []*fleet.Session, options Options) ([]Step, error) {
	listing := fleet.List(ctx, sessions...)
	for _, s := range sessions {
		if listing.Failure(s) == nil {
			continue
		}
		if _, err := listing.Pane(ctx, s); !fleet.AgentGone(err) {
			return nil, err
		}
	}
	steps := fleet.Each(sessions, func(s *fleet.Session) Step {
		return (&stopper{session: s, options: options, listing: listing}).run(ctx)
	})
	return slices.DeleteFunc(steps, isNothing), context.Cause(ctx)
}

// stopper stops one session's agent.
type stopper struct {
	session *fleet.Session
	options Options
	listing fleet.Listing
}

func (st *stopper) step(result, format string, args ...any) Step {
	return sessionStep(st.session, result, format, args...)
}

func (st *stopper) run(ctx context.Context) Step {
	if st.options.Wait && !st.options.DryRun && !st.session.IsCaller() && !st.needsOwner() {
		st.awaitTurnEnd(ctx)
	}
	var step Step
	err := st.session.WithRecord(ctx, func() (err error) {
		step, err = st.stop(ctx)
		return err
	})
	if err != nil {
		return st.step(left, "%v; left running", err)
	}
	return step
}

// needsOwner reports that the agent has a role, and that it is not the owner who asks.
func (st *stopper) needsOwner() bool {
	return insideSession() && st.session.Agent != nil && st.session.Agent.Role != ""
}

// awaitTurnEnd waits, for as long as it takes, until the agent is not working.
func (st *stopper) awaitTurnEnd(ctx context.Context) {
	if !st.isWorking(ctx) {
		return
	}
	// After an interrupt, the next call with this context fails.
	_, _ = pane.Poll(ctx, 500*time.Millisecond, pane.Forever, func() (bool, error) {
		st.listing = fleet.List(ctx, st.session)
		return !st.isWorking(ctx), nil
	})
}

func (st *stopper) isWorking(ctx context.Context) bool {
	terminal, err := st.listing.Console(ctx, st.session)
	if err != nil {
		return false
	}
	screen, _ := terminal.Read(ctx)
	return screen.Class == agent.Working
}

func (st *stopper) stop(ctx context.Context) (Step, error) {
	s := st.session
	found, err := st.listing.AgentPane(ctx, s)
	switch {
	case errors.Is(err, pane.ErrGone):
		return Step{}, st.forgetPane(ctx)
	case err != nil && !fleet.AgentGone(err):
		return Step{}, err
	case st.needsOwner():
		return st.step(left, "left running; only the owner stops the orchestrator's or the operator's seat"), nil
	case s.IsCaller():
		return st.leave(ctx, console.AtWork)
	case err != nil:
		return st.closeShell(ctx)
	}
	terminal, err := s.ConsoleAt(found)
	if err != nil {
		return st.leave(ctx, unknownKind)
	}
	screen, err := terminal.Read(ctx)
	if err != nil && !errors.Is(err, pane.ErrScrolled) {
		return Step{}, err
	}
	if refusal := terminal.RefusalAt(screen); refusal != (console.Refusal{}) {
		return st.leave(ctx, refusal)
	}
	return st.askToExit(ctx, terminal, screen)
}

// forgetPane drops a pane that is gone from the record, unless its agent seems to run elsewhere.
func (st *stopper) forgetPane(ctx context.Context) error {
	if err := st.listing.CheckNoStray(st.session); err != nil || st.options.DryRun {
		return err
	}
	if err := st.markIfInterrupted(ctx); err != nil {
		return err
	}
	st.session.Agent.Pane = nil
	return st.session.Save()
}

// closeShell closes a pane whose agent has exited.
func (st *stopper) closeShell(ctx context.Context) (Step, error) {
	switch {
	case !st.session.Agent.Pane.Vacant():
		return st.leave(ctx, console.UnknownScreen)
	case st.options.DryRun:
		return st.step(closed, "has exited; would close its pane"), nil
	}
	if err := st.markIfInterrupted(ctx); err != nil {
		return Step{}, err
	}
	return st.step(closed, "had exited; closed its pane"), st.session.ClosePane(ctx)
}

// markIfInterrupted has up resume an agent that a crash ended. Only its pane's record tells of the crash.
func (st *stopper) markIfInterrupted(ctx context.Context) error {
	if !st.listing.WasInterrupted(st.session) {
		return nil
	}
	return st.markStopped(ctx)
}

// leave leaves an agent running or, with Abandon, closes its pane without typing.
func (st *stopper) leave(ctx context.Context, refusal console.Refusal) (Step, error) {
	options := st.options
	atWork := refusal == console.AtWork
	switch {
	case options.DryRun && options.Wait && atWork && !st.session.IsCaller():
		return st.step(stopped, "is working; would wait for it, then ask it to exit"), nil
	case !options.Abandon && atWork:
		return st.step(left, "is working (`--wait` waits for it); left running"), nil
	case !options.Abandon && refusal.Remedy != "":
		return st.step(left, "%s; left running (%s)", refusal.Why, refusal.Remedy), nil
	case !options.Abandon:
		return st.step(left, "%s; left running", refusal.Why), nil
	case options.DryRun:
		return st.step(closed, "%s; would close its pane", refusal.Why), nil
	}
	if err := st.markStopped(ctx); err != nil {
		return Step{}, err
	}
	return st.step(closed, "%s; closed its pane", refusal.Why), st.session.ClosePane(ctx)
}

func (st *stopper) askToExit(ctx context.Context, terminal *console.Console, screen agent.Screen) (Step, error) {
	s := st.session
	exitTyped := screen.Typed != ""
	if st.options.DryRun {
		step := st.step(stopped, "would type %s, and close its pane", terminal.Profile.Exit)
		if exitTyped {
			keys := strings.Join(terminal.Profile.Clear, " ")
			step.Text += "\n  its box already holds this exit text; it is cleared first (" + keys + ")"
		}
		return step, nil
	}
	wasStopped := s.Flags().Stopped
	// The marks come first: whenever the agent goes, its session is held, and up resumes it.
	if err := errors.Join(s.FlagLimit(ctx, screen), st.markStopped(ctx)); err != nil {
		return Step{}, err
	}
	failure := terminal.AskToExit(ctx, exitTyped)
	if failure == nil {
		return st.step(stopped, "stopped"), s.ClosePane(ctx)
	}
	if !st.options.Abandon {
		unmark := func(flags *ledger.Flags) { flags.Stopped = wasStopped }
		if err := s.ChangeFlags(ctx, "restarted", "it did not exit", unmark); err != nil {
			return Step{}, err
		}
	}
	return st.leave(ctx, console.Refusal{Why: failure.Error(), Remedy: console.AbandonCloses})
}

func (st *stopper) markStopped(ctx context.Context) error {
	return st.session.ChangeFlags(ctx, "stopped", "", func(flags *ledger.Flags) { flags.Stopped = true })
}
