package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// DownOptions says how firmly to stop.
type DownOptions struct {
	// Wait lets a working agent finish its turn.
	Wait bool
	// Abandon closes the pane of an agent that cannot be asked to exit.
	Abandon bool
	DryRun  bool
}

// Check refuses what only the owner may do.
func (o DownOptions) Check() error {
	if o.Abandon && insideSession() {
		return errors.New("only the owner may pass --abandon, and this was run inside a session; run it from a terminal of your own")
	}
	return nil
}

func insideSession() bool { return os.Getenv(session.EnvVar) != "" }

// Step is one line of what down or up did.
type Step struct {
	// Subject is a session's label, or "session NAME" for one of herdr's.
	Subject string
	// Session is the ID of a session of ours.
	Session string
	// Result is stopped, closed, left, failed, kept, cleared, started, resumed or reused.
	Result string
	Text   string
}

// Unfinished reports that the step is of something that should have been done.
func (s Step) Unfinished() bool { return s.Result == "left" || s.Result == "failed" }

func (s *Seat) step(result, format string, args ...any) Step {
	return Step{Subject: s.Label(), Session: s.ID(), Result: result, Text: fmt.Sprintf(format, args...)}
}

const abandonCloses = "git shepherd down --abandon closes it"

// refusal is why an agent cannot be asked to exit, and what its owner can do.
type refusal struct{ why, remedy string }

var refusedAtWork = refusal{why: "is working (`--wait` waits for it)"}

// StopAgents asks each agent that is free to exit, sees it go, and closes its pane.
func (f *Fleet) StopAgents(ctx context.Context, seats []*Seat, opts DownOptions) ([]Step, error) {
	seats = slices.DeleteFunc(slices.Clone(seats), func(s *Seat) bool { return !s.HasPane() && s.Err == nil })
	l, steps := listPanes(ctx, seats...), make([]Step, len(seats))
	for _, s := range seats {
		if _, err := l.pane(s); s.Err == nil && err != nil && !dead(err) {
			return nil, err
		}
	}
	each(len(seats), func(i int) {
		s, l := seats[i], l
		if opts.Wait && !opts.DryRun && !s.IsCaller() && !s.ownersAlone() {
			l = s.awaitTurn(ctx, l)
		}
		if err := s.locked(ctx, func() (err error) { steps[i], err = s.down(ctx, l, opts); return err }); err != nil {
			steps[i] = s.step("left", "%v; left running", err)
		}
	})
	return slices.DeleteFunc(steps, func(step Step) bool { return step.Result == "" }), context.Cause(ctx)
}

func (s *Seat) ownersAlone() bool { return insideSession() && s.Agent != nil && s.Agent.Role != "" }

// awaitTurn waits, for as long as it takes, until the agent is not working.
func (s *Seat) awaitTurn(ctx context.Context, l listing) listing {
	rests := func() bool {
		pane, err := l.agent(s)
		if err != nil {
			return true
		}
		screen, _ := s.look(ctx, pane)
		return screen.Class != agent.Working
	}
	if !rests() {
		_, _ = poll(ctx, 500*time.Millisecond, 1<<62, func() (bool, error) {
			l = listPanes(ctx, s)
			return rests(), nil
		})
	}
	return l
}

func (s *Seat) down(ctx context.Context, l listing, opts DownOptions) (Step, error) {
	pane, err := l.agent(s)
	switch {
	case errors.Is(err, errNoPane) && opts.DryRun:
		return Step{}, nil
	case errors.Is(err, errNoPane):
		s.Agent.Pane = nil
		return Step{}, s.save()
	case err != nil && !dead(err):
		return Step{}, err
	case s.ownersAlone():
		return s.step("left", "left running; only the owner stops the orchestrator's or the operator's seat"), nil
	case s.IsCaller():
		return s.leave(ctx, refusedAtWork, opts)
	case err != nil && !s.Agent.Pane.vacant():
		return s.leave(ctx, refusal{why: "shows a screen the profile does not recognise"}, opts)
	case err != nil && opts.DryRun:
		return s.step("closed", "has exited; would close its pane"), nil
	case err != nil:
		return s.step("closed", "had exited; closed its pane"), s.closePane(ctx)
	}
	profile, err := s.profile()
	if err != nil {
		return s.leave(ctx, refusal{"the state doesn't say which CLI it runs, so it can't be asked to exit", abandonCloses + " without typing"}, opts)
	}
	screen, err := s.look(ctx, pane)
	if err != nil && !errors.Is(err, errScrolled) {
		return Step{}, err
	}
	if refused := refusalOf(screen, profile); refused != (refusal{}) {
		return s.leave(ctx, refused, opts)
	}
	return s.stop(ctx, pane, profile, screen, opts)
}

func refusalOf(screen agent.Screen, profile *agent.Profile) refusal {
	switch {
	case screen.Class == agent.ExitQuestion:
		return refusal{"sits at its own exit question", abandonCloses}
	case screen.Class == agent.Dialog:
		return refusal{why: "is blocked at a prompt, which `git shepherd` never answers"}
	case screen.Class == agent.Working:
		return refusedAtWork
	case !screen.HasBox || profile.Exit == "":
		return refusal{why: "shows a screen the profile does not recognise"}
	case screen.Typed == profile.Exit && len(profile.Clear) == 0:
		return refusal{"holds this CLI's exit text (" + profile.Exit + ") unsent in its input box", "the owner sends it or clears it in its pane"}
	case screen.Typed != "" && screen.Typed != profile.Exit:
		return refusal{why: "holds unsent text in its input box"}
	}
	return refusal{}
}

// leave leaves an agent running or, with Abandon, closes its pane without typing.
func (s *Seat) leave(ctx context.Context, r refusal, opts DownOptions) (Step, error) {
	switch {
	case opts.DryRun && opts.Wait && r == refusedAtWork && !s.IsCaller():
		return s.step("stopped", "is working; would wait for it, then ask it to exit"), nil
	case !opts.Abandon && r.remedy != "":
		return s.step("left", "%s; left running (%s)", r.why, r.remedy), nil
	case !opts.Abandon:
		return s.step("left", "%s; left running", r.why), nil
	case r == refusedAtWork:
		r.why = "is working"
	}
	if opts.DryRun {
		return s.step("closed", "%s; would close its pane", r.why), nil
	}
	if err := s.markStopped(ctx); err != nil {
		return Step{}, err
	}
	return s.step("closed", "%s; closed its pane", r.why), s.closePane(ctx)
}

func (s *Seat) stop(ctx context.Context, pane herdr.Pane, profile *agent.Profile, screen agent.Screen, opts DownOptions) (Step, error) {
	if opts.DryRun {
		step := s.step("stopped", "would type %s, and close its pane", profile.Exit)
		if screen.Typed != "" {
			step.Text += "\n  its box already holds this exit text; it is cleared first (" + strings.Join(profile.Clear, " ") + ")"
		}
		return step, nil
	}
	s.learnConversation(pane)
	wasStopped := s.Session.Flags.Stopped
	// The marks come first: whenever the agent goes, its session is held, and up resumes it.
	if err := errors.Join(s.noteLimit(ctx, screen), s.markStopped(ctx), s.save()); err != nil {
		return Step{}, err
	}
	if err := s.askToExit(ctx, pane, profile, screen.Typed != ""); err != nil {
		if !opts.Abandon {
			if err := s.flag(ctx, "restarted", "it did not exit", func(flags *ledger.Flags) { flags.Stopped = wasStopped }); err != nil {
				return Step{}, err
			}
		}
		return s.leave(ctx, refusal{err.Error(), abandonCloses}, opts)
	}
	return s.step("stopped", "stopped"), s.closePane(ctx)
}

func (s *Seat) markStopped(ctx context.Context) error {
	return s.flag(ctx, "stopped", "", func(flags *ledger.Flags) { flags.Stopped = true })
}
