package shutdown

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/launch"
)

// Up starts herdr's session, and resumes the agents that Down stopped.
func Up(ctx context.Context, f *fleet.Fleet) ([]Step, error) {
	first, err := StartServer(ctx, f)
	if err != nil {
		return nil, err
	}
	sessions, err := f.All(ctx)
	sessions = slices.DeleteFunc(sessions, func(s *fleet.Session) bool { return !s.Flags().Stopped })
	steps := fleet.Each(sessions, func(s *fleet.Session) Step {
		result := launch.Resume(ctx, s, false)
		if result.Err != nil {
			return sessionStep(s, failed, "not resumed: %v", result.Err)
		}
		return sessionStep(s, result.Word, "%s", result.Word)
	})
	return append([]Step{first}, steps...), err
}
