package fleet

import (
	"cmp"
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// HasTranscript reports that the fleet's Transcripts can read the agent's conversation.
func (s *Session) HasTranscript() bool {
	return s.Fleet.Transcripts != nil && s.Agent != nil && s.Agent.Kind == "claude"
}

// LimitInTranscript names the usage limit that is the conversation's last word, unless that has been handled.
func (s *Session) LimitInTranscript(ctx context.Context) string {
	if !s.HasTranscript() {
		return ""
	}
	limit := s.Fleet.Transcripts.UsageLimit(ctx, s.Agent.Conversation, s.Worktree)
	if limit == s.Agent.HandledLimit {
		return ""
	}
	return limit
}

// MarkLimitHandled keeps a limit that LimitInTranscript named from being found again.
func (s *Session) MarkLimitHandled(ctx context.Context, limit string) error {
	if limit == "" {
		return nil
	}
	return s.UpdateRecord(ctx, func(r *record.Record) { r.HandledLimit = limit })
}

// FlagLimits flags the sessions that a usage limit has halted, and clears the
// flag of those that are at work again.
func FlagLimits(ctx context.Context, sessions []*Session) error {
	listing := List(ctx, sessions...)
	errs := Each(sessions, func(s *Session) error {
		if s.Agent == nil {
			return nil
		}
		var screen agent.Screen
		terminal, err := listing.Console(ctx, s)
		if err == nil {
			screen, err = terminal.Read(ctx)
		}
		if AgentGone(err) || errors.Is(err, pane.ErrScrolled) {
			err = nil
		}
		return errors.Join(err, s.FlagLimit(ctx, screen))
	})
	// When a server fails, it fails for all alike.
	return cmp.Or(errs...)
}

// FlagLimit sets the flag by the transcript and by a screen, which may be zero.
func (s *Session) FlagLimit(ctx context.Context, screen agent.Screen) error {
	flagged := s.Flags().Limited
	working := screen.Class == agent.Working
	limited := !working && (screen.Class == agent.UsageLimit || s.LimitInTranscript(ctx) != "")
	switch {
	case limited && !flagged:
		return s.ChangeFlags(ctx, "halted", "usage limit", func(flags *ledger.Flags) { flags.Limited = true })
	case !limited && flagged && (working || screen.Class == agent.Idle):
		return s.ClearLimit(ctx)
	}
	return nil
}

// ClearLimit notes that no usage limit halts the agent any more.
func (s *Session) ClearLimit(ctx context.Context) error {
	return s.ChangeFlags(ctx, "unhalted", "", func(flags *ledger.Flags) { flags.Limited = false })
}
