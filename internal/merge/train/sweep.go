package train

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These holds are the sweep's own.
const (
	CodeMerging = sweep.CodeMerging
	CodeTrain   = sweep.CodeTrain
)

// Attach adds the trains' rule to a repository's sweep.
func Attach(_ context.Context, m *session.Manager) {
	m.Sweeper.Rules = append(m.Sweeper.Rules, sweepRule{trains: In(m)})
}

// sweepRule tells the trains of the sessions that a sweep removes.
type sweepRule struct {
	sweep.BaseRule
	trains Trains
}

// BeforeRemove records that members leave their trains, in one write. A sweep may
// be the first to see a merge, and the last to know whose it is.
func (r sweepRule) BeforeRemove(ctx context.Context, entries []sweep.Entry) []error {
	if !slices.ContainsFunc(entries, func(entry sweep.Entry) bool { return entry.Session != nil }) {
		return nil
	}
	trains, _ := r.trains.List(ctx) // trains that cannot be read could make no offer
	var members []int
	for i, entry := range entries {
		if entry.Session != nil && r.isMember(trains, entry.Session.ID) {
			members = append(members, i)
		}
	}
	if len(members) == 0 {
		return nil
	}
	_, err := r.trains.update(ctx, func(journal *ledger.Journal) error {
		for _, i := range members {
			r.trains.leave(journal, entries[i].Session.ID, !entries[i].Unlanded())
		}
		return nil
	})
	errs := make([]error, len(entries))
	for _, i := range members {
		errs[i] = err
	}
	return errs
}

func (r sweepRule) isMember(trains []ledger.Train, id string) bool {
	return slices.ContainsFunc(trains, func(t ledger.Train) bool {
		return r.trains.followed(t) && memberOf(t, id) >= 0
	})
}

func memberOf(t ledger.Train, id string) int {
	return slices.IndexFunc(t.Members, func(m ledger.TrainMember) bool { return m.Session == id })
}
