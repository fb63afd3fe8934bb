package fleet

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
)

// Listeners returns the session's own servers.
func (s *Session) Listeners(ctx context.Context) ([]leftover.Leftover, error) {
	temp := s.Fleet.Scratch().Dir(s.ID())
	if s.InMainCheckout() {
		// What runs in the main checkout may be anyone's.
		return leftover.Listeners(ctx, temp)
	}
	return leftover.Listeners(ctx, temp, s.Worktree)
}

// Leftovers lists the processes and ports that would outlive the session.
func (s *Session) Leftovers(ctx context.Context) ([]leftover.Leftover, error) {
	found, err := s.Listeners(ctx)
	if err != nil || !s.HasTranscript() {
		return found, err
	}
	served, err := leftover.Served(ctx, s.Fleet.Transcripts.ShellCommands(ctx, s.Agent.Conversation, s.Worktree))
	return append(found, served...), err
}
