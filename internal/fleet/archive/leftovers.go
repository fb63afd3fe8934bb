package archive

import (
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// endLeftovers looks again, and signals only what is both found now and chosen.
func (r *retirement) endLeftovers(ctx context.Context) error {
	if !r.options.unnamed && len(r.options.Kill) == 0 {
		return nil
	}
	found, err := r.session.Leftovers(ctx)
	if err != nil {
		return err
	}
	var asked []leftover.Leftover
	for _, l := range found {
		if !r.options.unnamed && !slices.Contains(r.options.Kill, l.Key) {
			continue
		}
		r.matched = append(r.matched, l.Key)
		if err := l.End(ctx); err != nil {
			r.note("%s was not ended: %v", l.Key, err)
			continue
		}
		asked = append(asked, l)
	}

	_, err = pane.Poll(ctx, 10*time.Millisecond, r.session.Fleet.Settings.AgentTimeout/6, func() (bool, error) {
		return !slices.ContainsFunc(asked, leftover.Leftover.Running), nil
	})
	for _, l := range asked {
		if l.Running() {
			r.note("%s (pid %d) was asked to end, and is still running", l.Name, l.PID)
		} else {
			r.ended = append(r.ended, l)
		}
	}
	return err
}
