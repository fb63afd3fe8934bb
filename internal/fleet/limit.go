package fleet

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const carryOn = "The usage limit has lifted. Carry on where you left off."

// conversation finds the agent's transcript. Only Claude Code's can be read.
func (s *Seat) conversation() (transcript.Conversation, bool) {
	if s.Agent == nil || s.Agent.Kind != "claude" {
		return transcript.Conversation{}, false
	}
	c, err := transcript.Default().Find(s.Agent.Conversation, s.Worktree)
	return c, err == nil
}

// limitInTranscript names the usage limit that is the conversation's last word, unless it is settled.
func (s *Seat) limitInTranscript(ctx context.Context) string {
	c, found := s.conversation()
	if !found {
		return ""
	}
	limit, _ := c.UsageLimit(ctx)
	if limit == nil {
		return ""
	}
	if name := limit.At.Format(time.RFC3339Nano) + " " + limit.Message; name != s.Agent.Settled {
		return name
	}
	return ""
}

// settleLimit keeps a limit that was dealt with from being found again.
func (s *Seat) settleLimit(ctx context.Context, limit string) error {
	if limit == "" {
		return nil
	}
	return s.update(ctx, func(r *Record) { r.Settled = limit })
}

// FlagLimits flags the sessions that a usage limit has halted, and clears the
// flag of those that are at work again.
func FlagLimits(ctx context.Context, seats []*Seat) error {
	l, errs := listPanes(ctx, seats...), make([]error, len(seats))
	each(len(seats), func(i int) {
		if s := seats[i]; s.Agent != nil {
			errs[i] = s.flagLimit(ctx, l)
		}
	})
	return cmp.Or(errs...) // when herdr fails, it fails for all alike
}

func (s *Seat) flagLimit(ctx context.Context, l listing) error {
	var screen agent.Screen
	pane, err := l.agent(s)
	if err == nil {
		screen, err = s.look(ctx, pane)
	}
	if dead(err) || errors.Is(err, errScrolled) {
		err = nil
	}
	return errors.Join(err, s.noteLimit(ctx, screen))
}

// noteLimit sets the flag by the transcript and by a screen, which may be zero.
func (s *Seat) noteLimit(ctx context.Context, screen agent.Screen) error {
	flagged := s.Session.Flags.Limited
	limited := screen.Class != agent.Working && (screen.Class == agent.UsageLimit || s.limitInTranscript(ctx) != "")
	switch {
	case limited && !flagged:
		return s.flag(ctx, "halted", "usage limit", func(flags *ledger.Flags) { flags.Limited = true })
	case !limited && flagged && (screen.Class == agent.Working || screen.Class == agent.Idle):
		return s.clearLimit(ctx)
	}
	return nil
}

func (s *Seat) clearLimit(ctx context.Context) error {
	return s.flag(ctx, "unhalted", "", func(flags *ledger.Flags) { flags.Limited = false })
}

// Retry tells each seat that a usage limit halted to carry on: "steered" if its
// agent is live, else "resumed" first. The outcomes are of those seats alone.
func Retry(ctx context.Context, seats []*Seat, text string) ([]Outcome, error) {
	text = cmp.Or(text, carryOn)
	if _, err := agent.Message(text); err != nil {
		return nil, err
	}
	if err := FlagLimits(ctx, seats); err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for _, s := range seats {
		if s.Session.Flags.Limited {
			outcomes = append(outcomes, Outcome{Seat: s})
		}
	}
	each(len(outcomes), func(i int) { outcomes[i] = outcomes[i].Seat.retry(ctx, text) })
	return outcomes, nil
}

func (s *Seat) retry(ctx context.Context, text string) Outcome {
	limit, result := s.limitInTranscript(ctx), "steered"
	err := s.Reply(ctx, text)
	if dead(err) {
		if result, err = "resumed", s.Resume(ctx, false).Err; err == nil {
			err = s.Reply(ctx, text)
		}
	}
	if err != nil {
		return s.outcome("", err)
	}
	return s.outcome(result, errors.Join(s.settleLimit(ctx, limit), s.clearLimit(ctx)))
}
