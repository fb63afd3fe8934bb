package steer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Halted is the word for an agent that was seen to stop working.
const Halted = "halted"

const (
	// An interrupt sends a queued message, which starts a new turn, so one may not be enough.
	maxInterrupts  = 3
	interruptEvery = time.Second
	// roundPause lets the screen, and herdr's listing of its title, catch up.
	roundPause = 400 * time.Millisecond
)

var (
	errHaltsItself = errors.New("this command runs in it, and would be cut short; run it from outside that session")
	errStubborn    = errors.New(
		"it is still working after three interrupts; `git shepherd down --abandon` closes its pane")
	errWorkReported = errors.New("its hooks say that it is working, but its screen does not show that")
	errWorkHidden   = errors.New("herdr says that it is working, but its screen does not show that")
)

// halt is one agent's progress towards a halt.
type halt struct {
	fleet.Result
	interrupts    int
	lastInterrupt time.Time
	finished      bool
}

// Halt interrupts those of the sessions' agents that are working, and checks that they stopped.
// The results are of those alone, and of agents that may be out of reach. If a server
// can't be listed, Halt halts what it can and also returns an error.
func Halt(ctx context.Context, sessions []*fleet.Session) ([]fleet.Result, error) {
	listing := fleet.List(ctx, sessions...)
	var halts []*halt
	var unlisted error
	for _, s := range sessions {
		switch failure := listing.Failure(s); {
		case failure != nil:
			program := s.Agent.Pane.Server.Program
			unlisted = errors.Join(fmt.Errorf("%s cannot be listed, so agents may still be working", program), failure)
		case s.IsCaller():
			halts = append(halts, &halt{Result: fleet.Result{Session: s, Err: errHaltsItself}, finished: true})
		case s.MayHavePane():
			halts = append(halts, &halt{Result: fleet.Result{Session: s}})
		}
	}

	var err error
	if !round(ctx, listing, halts) {
		_, err = pane.Poll(ctx, roundPause, pane.Forever, func() (bool, error) {
			return round(ctx, fleet.List(ctx, sessions...), halts), nil
		})
	}
	var results []fleet.Result
	for _, h := range halts {
		if h.Word != "" || h.Err != nil {
			results = append(results, h.Result)
		}
	}
	return results, errors.Join(unlisted, err, announce(ctx, results))
}

// round takes a step for each agent, and reports whether all have finished.
func round(ctx context.Context, listing fleet.Listing, halts []*halt) bool {
	finished := fleet.Each(halts, func(h *halt) bool {
		if !h.finished {
			h.finished, h.Err = h.step(ctx, listing)
		}
		return h.finished
	})
	return !slices.Contains(finished, false)
}

// step reads the screen, and interrupts only while that shows a turn.
func (h *halt) step(ctx context.Context, listing fleet.Listing) (finished bool, err error) {
	var screen agent.Screen
	terminal, err := listing.Console(ctx, h.Session)
	if err == nil {
		screen, err = terminal.Read(ctx)
	}
	hidden := errors.Is(err, pane.ErrScrolled) || (err == nil && screen.Class == agent.Unrecognised)
	switch {
	case err == nil && screen.Class == agent.Working:
		err = h.interrupt(ctx, terminal)
		return err != nil, err
	case hidden && terminal.Pane.Status == pane.Working:
		statusLags := h.interrupts > 0 && !h.overdue()
		if statusLags {
			return false, nil
		}
		return true, errors.Join(errWorkHidden, err)
	case h.interrupts == 0 && (hidden || screen.Class == agent.Unsent) && h.hooksSayWorking():
		return true, errWorkReported
	case errors.Is(err, pane.ErrGone) && h.interrupts == 0:
		return true, listing.CheckNoStray(h.Session)
	case err != nil && !hidden && !fleet.AgentGone(err):
		return true, err
	}
	if h.interrupts > 0 {
		h.Word = Halted
		if screen.Typed != "" {
			h.Note = "its input box holds text"
		}
	}
	return true, nil
}

func (h *halt) hooksSayWorking() bool { return h.Session.HookWord().Status == agentstatus.Working }

// overdue reports that the last interrupt has had time to show.
func (h *halt) overdue() bool {
	return time.Since(h.lastInterrupt) > h.Session.Fleet.Settings.AgentTimeout/10
}

func (h *halt) interrupt(ctx context.Context, terminal *console.Console) error {
	if h.interrupts == maxInterrupts && h.overdue() {
		return errStubborn
	}
	if h.interrupts == maxInterrupts || time.Since(h.lastInterrupt) < interruptEvery {
		return nil
	}
	err := terminal.Interrupt(ctx)
	h.interrupts++
	h.lastInterrupt = time.Now()
	return err
}

// announce makes one write in each repository, however many agents were halted.
func announce(ctx context.Context, results []fleet.Result) error {
	events := map[*fleet.Fleet][]ledger.Event{}
	for _, result := range results {
		if result.Err == nil {
			event := ledger.Event{Type: "halted", Session: result.Session.ID(), Detail: "interrupted"}
			events[result.Session.Fleet] = append(events[result.Session.Fleet], event)
		}
	}
	var errs []error
	for f, halts := range events {
		_, err := f.Ledger.UpdateJournal(ctx, func(journal *ledger.Journal) error {
			journal.Events = append(journal.Events, halts...)
			return nil
		})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
