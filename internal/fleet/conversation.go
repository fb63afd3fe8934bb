package fleet

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
)

// FollowConversation records the conversation that the agent in the session's pane has moved to, as
// by /clear, so that a resume brings back that one. Any other agent in the worktree changes nothing.
func (s *Session) FollowConversation(ctx context.Context, speaker agentstatus.Agent) error {
	hasMoved := func(agent *record.Record) bool {
		isOurs := agent.Pane != nil && speaker.Process != nil && *speaker.Process == agent.Pane.Agent
		return isOurs && agent.Conversation != speaker.Conversation
	}
	// A command that is starting the agent holds the lock and waits for it, so look before locking.
	if s.Agent == nil || !hasMoved(s.Agent) {
		return nil
	}
	return s.UpdateRecord(ctx, func(agent *record.Record) {
		if hasMoved(agent) {
			agent.Conversation = speaker.Conversation
		}
	})
}
