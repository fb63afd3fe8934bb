package sweep

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// renewEvery is how often a sweep renews a live lease.
const renewEvery = time.Hour

// tendLeases renews this clone's live leases, and records the branches that kept ones have followed.
func (s *Sweeper) tendLeases(ctx context.Context, f *facts, holds [][]Hold) error {
	var errs []error
	for i, sub := range f.subjects {
		if sub.Session == nil || sub.foreign() || sub.Session.Err != nil || len(holds[i]) == 0 {
			continue
		}
		// A holder that cannot be seen must not be kept alive by our own renewals.
		seen := slices.ContainsFunc(holds[i], func(h Hold) bool { return h.Code == CodeHolder || h.Code == CodeProcess })
		renew := seen && f.now.Sub(sub.Session.Renewed) >= renewEvery
		follow := sub.Branch != sub.Session.Branch && len(f.protected.holds(sub.Branch)) == 0
		if !renew && !follow {
			continue
		}
		_, err := s.Ledger.Update(ctx, sub.Session.ID, "renew", func(lease *ledger.Lease) bool {
			if renew {
				lease.Renewed = f.now.UTC().Truncate(time.Second)
			}
			if follow {
				lease.Branch = sub.Branch
			}
			return true
		})
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
