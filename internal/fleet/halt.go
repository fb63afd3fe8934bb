package fleet

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	// An interrupt sends a queued message, which starts a new turn, so one may not be enough.
	maxInterrupts  = 3
	interruptEvery = time.Second
	// haltPause lets the screen and herdr's listing of its title catch up.
	haltPause = 400 * time.Millisecond
)

var errHaltsItself = errors.New("this command runs in it, and would be cut short; run it from outside that session")

// halting is one seat's progress towards a halt.
type halting struct {
	Outcome
	presses int
	pressed time.Time
	settled bool
}

// Halt interrupts those of the seats' agents that are working, and checks that
// they stopped. The outcomes are of those alone. If any of herdr's servers can't
// be listed, it halts what it can and also returns an error.
func Halt(ctx context.Context, seats []*Seat) ([]Outcome, error) {
	l := listPanes(ctx, seats...)
	var all []*halting
	var unlisted error
	for _, s := range seats {
		switch {
		case s.HasPane() && l[s.Agent.Pane.Server].err != nil:
			unlisted = errors.Join(errors.New("herdr cannot be listed, so agents may still be working"), l[s.Agent.Pane.Server].err)
		case s.IsCaller():
			all = append(all, &halting{Outcome: s.outcome("", errHaltsItself), settled: true})
		case s.HasPane() || s.Err != nil:
			all = append(all, &halting{Outcome: Outcome{Seat: s}})
		}
	}
	round := func() bool {
		each(len(all), func(i int) { all[i].step(ctx, l) })
		return !slices.ContainsFunc(all, func(h *halting) bool { return !h.settled })
	}
	var err error
	if !round() {
		_, err = poll(ctx, haltPause, time.Hour, func() (bool, error) {
			l = listPanes(ctx, seats...)
			return round(), nil
		})
	}
	var outcomes []Outcome
	for _, h := range all {
		if h.Result != "" || h.Err != nil {
			outcomes = append(outcomes, h.Outcome)
		}
	}
	return outcomes, errors.Join(unlisted, err, announceHalts(ctx, outcomes))
}

// step reads the screen, and presses the key only while that shows a turn. On an
// idle screen the same key erases text, or opens a dialog.
func (h *halting) step(ctx context.Context, l listing) {
	if h.settled {
		return
	}
	s := h.Seat
	var screen agent.Screen
	pane, err := l.agent(s)
	if err == nil {
		screen, err = s.look(ctx, pane)
	}
	hidden := errors.Is(err, errScrolled) || err == nil && screen.Class == agent.Unrecognised
	switch {
	case err == nil && screen.Class == agent.Working:
		h.Err = h.interrupt(ctx, pane)
		h.settled = h.Err != nil
		return
	case hidden && pane.Status == herdr.Working && h.presses > 0 && !h.overdue():
		return // herdr's status lags
	case hidden && pane.Status == herdr.Working:
		h.Err = errors.Join(errors.New("herdr says that it is working, but its screen does not show that"), err)
	case err != nil && !hidden && !dead(err):
		h.Err = err
	case h.presses > 0:
		if h.Result = "halted"; screen.Typed != "" {
			h.Note = "its input box holds text"
		}
	}
	h.settled = true
}

func (h *halting) overdue() bool { return time.Since(h.pressed) > h.Seat.fleet.agentTimeout/10 }

func (h *halting) interrupt(ctx context.Context, pane herdr.Pane) error {
	profile, err := h.Seat.profile()
	switch {
	case err != nil:
		return err
	case h.presses == maxInterrupts && h.overdue():
		return errors.New("it is still working after three interrupts; `git shepherd down --abandon` closes its pane")
	case h.presses == maxInterrupts || time.Since(h.pressed) < interruptEvery:
		return nil
	}
	err = h.Seat.client().SendKeys(ctx, pane.ID, profile.Interrupt...)
	h.presses, h.pressed = h.presses+1, time.Now()
	return err
}

// announceHalts makes one write in each repository, however many were halted.
func announceHalts(ctx context.Context, outcomes []Outcome) error {
	events := map[*Fleet][]ledger.Event{}
	for _, o := range outcomes {
		if o.Err == nil {
			events[o.Seat.fleet] = append(events[o.Seat.fleet], ledger.Event{Type: "halted", Session: o.Seat.ID(), Detail: "interrupted"})
		}
	}
	var errs []error
	for f, halts := range events {
		_, err := f.Ledger.UpdateJournal(ctx, func(j *ledger.Journal) error {
			j.Events = append(j.Events, halts...)
			return nil
		})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
