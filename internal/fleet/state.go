package fleet

import (
	"cmp"
	"context"
)

// ShowStates offers each session's state to its pane's server, for the user's sidebar or
// status line. It calls a server only for a state that has changed.
func ShowStates(ctx context.Context, states map[*Session]string) error {
	var changed []*Session
	for s, state := range states {
		if s.HasPane() && s.Agent.Pane.ShellRuns() && s.Agent.Pane.State != state {
			changed = append(changed, s)
		}
	}
	listing := List(ctx, changed...)
	errs := Each(changed, func(s *Session) error {
		found, err := listing.Pane(ctx, s)
		if err == nil {
			err = s.Server().ShowState(ctx, found, states[s])
		}
		if AgentGone(err) {
			return nil
		}
		if err != nil {
			return err
		}
		before := *s.Agent.Pane
		s.Agent.Pane.State = states[s]
		s.saveSighting(before)
		return nil
	})
	// When a server fails, it fails for all alike.
	return cmp.Or(errs...)
}
