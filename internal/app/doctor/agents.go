package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
)

// checkAgents looks for agents that halt and down could not reach. Without a pane on record, it says nothing.
func (e *exam) checkAgents(ctx context.Context) {
	agents, err := fleet.New(ctx, e.manager)
	if err != nil {
		return // checkSettings has named the setting.
	}
	// The other checks report sessions that cannot be read.
	sessions, _ := agents.All(ctx)
	sessions = slices.DeleteFunc(sessions, func(s *fleet.Session) bool { return !s.HasPane() })
	if len(sessions) == 0 {
		return
	}
	listing := fleet.List(ctx, sessions...)
	errs := fleet.Each(sessions, func(s *fleet.Session) error { return listing.CheckReach(ctx, s) })
	allInReach := true
	for i, err := range errs {
		if err != nil {
			allInReach = false
			id := sessions[i].ID()
			e.problem("agents", fmt.Sprintf("session %s: %v", id, err), "then `git shepherd resume "+id+"`")
		}
	}
	if allInReach {
		e.ok("agents", "none is out of reach, in "+display.Count(len(sessions), "pane"))
	}
}
