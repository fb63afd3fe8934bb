package launch

import (
	"context"
	"errors"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
)

// Interrupted returns the sessions whose agents a crash or a reboot ended, in our
// panes or in any other terminal. With an error, some may be missing.
func Interrupted(ctx context.Context, sessions []*fleet.Session) ([]*fleet.Session, error) {
	statuses, err := fleet.Statuses(ctx, sessions)
	var interrupted []*fleet.Session
	for _, s := range sessions {
		byHook := !s.HasAgent() && s.Session.Released == nil && s.HookWord().Status == agentstatus.Interrupted
		if byHook || statuses[s] == fleet.Interrupted {
			interrupted = append(interrupted, s)
		}
	}
	return interrupted, err
}

// ResumeInPane is Resume for a session that Interrupted returned. An agent that ran
// in the user's own terminal comes back in a pane, with the conversation that its hooks named.
func ResumeInPane(ctx context.Context, s *fleet.Session) fleet.Result {
	if s.HasAgent() {
		return Resume(ctx, s, false)
	}
	word := s.HookWord()
	s.Agent = &record.Record{Task: record.Task{Kind: word.Kind}}
	// The ID becomes an argument of the agent, so it must not pass for a flag.
	if !strings.HasPrefix(word.Conversation, "-") {
		s.Agent.Conversation = word.Conversation
	}
	if err := s.Lock(ctx, func() error { return s.Agent.Create(s.LocalDir()) }); err != nil {
		return fleet.NewResult(s, "", err)
	}
	result := Resume(ctx, s, false)
	if result.Err != nil && !s.HasPane() {
		// The session stays as it was, so that the next try finds it again.
		result.Err = errors.Join(result.Err, record.Remove(s.LocalDir()))
	}
	return result
}
