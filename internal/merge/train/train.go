// Package train runs merge trains: queues of pull requests that an agent or a
// person merges in order. A train is one record in the ledger's journal, and its
// members' marks follow from that, so they cannot outlive it.
package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// shortestMemory is how long an ended train is remembered, even where the trash keeps nothing.
const shortestMemory = 24 * time.Hour

// Trains acts on one repository's trains.
type Trains struct{ *session.Manager }

// In returns the trains of a repository.
func In(manager *session.Manager) Trains { return Trains{Manager: manager} }

// List returns the trains as last seen, oldest first. It changes nothing.
func (ts Trains) List(ctx context.Context) ([]ledger.Train, error) {
	journal, err := ts.Ledger.Journal(ctx)
	if err != nil {
		return nil, err
	}
	return ts.dropStale(ctx, journal.Trains)
}

// Status returns the train with an ID. Without an ID it returns those that are not over, or failing that the last.
func (ts Trains) Status(ctx context.Context, id string) ([]ledger.Train, error) {
	trains, err := ts.List(ctx)
	if err != nil {
		return nil, err
	}
	if id != "" {
		t, err := pick(trains, id)
		if err != nil {
			return nil, err
		}
		return []ledger.Train{*t}, nil
	}
	open := slices.DeleteFunc(slices.Clone(trains), func(t ledger.Train) bool {
		state := StateOf(t, ts.Ledger.Now())
		return state == Ended || state == Finished
	})
	if len(open) == 0 {
		return trains[max(0, len(trains)-1):], nil
	}
	return open, nil
}

// dropStale drops the trains that have crashed, or ended as long ago as the trash keeps things.
// It reads the sessions after the journal, so that a train's session is never too new for it.
func (ts Trains) dropStale(ctx context.Context, trains []ledger.Train) ([]ledger.Train, error) {
	var sessions []ledger.Session
	if slices.ContainsFunc(trains, func(t ledger.Train) bool { return t.Ended.IsZero() && t.Session != "" }) {
		var err error
		sessions, err = ts.Ledger.Sessions(ctx)
		if err != nil {
			return nil, err
		}
	}
	now := ts.Ledger.Now()
	memory := max(ts.Sweeper.Policy.Keep, shortestMemory)
	return slices.DeleteFunc(trains, func(t ledger.Train) bool {
		expired := !t.Ended.IsZero() && now.Sub(t.Ended) > memory
		return expired || sweep.TrainCrashed(t, sessions, now)
	}), nil
}

// update changes the trains in one write, along with the offers and the events that follow from that.
func (ts Trains) update(ctx context.Context, change func(*ledger.Journal) error) ([]ledger.Train, error) {
	journal, err := ts.Ledger.UpdateJournal(ctx, func(journal *ledger.Journal) error {
		current, err := ts.dropStale(ctx, journal.Trains)
		if err != nil {
			return err
		}
		journal.Trains = current
		before := map[string]ledger.Train{}
		for _, t := range current {
			t.Members = slices.Clone(t.Members)
			before[t.ID] = t
		}
		if err := change(journal); err != nil {
			return err
		}
		now := ts.Ledger.Now().UTC()
		for i := range journal.Trains {
			t := &journal.Trains[i]
			if !slices.Equal(before[t.ID].Members, t.Members) {
				t.Active = now
			}
			if offerDue(*t, now) {
				t.Offered = now
			}
			journal.Events = append(journal.Events, eventsBetween(before[t.ID], *t, now)...)
		}
		return nil
	})
	return journal.Trains, err
}

// followed reports that what becomes of a train's members still matters.
func (ts Trains) followed(t ledger.Train) bool {
	return t.Ended.IsZero() || ts.Ledger.Now().Sub(t.Ended) <= lateMerge
}

func (ts Trains) ownSessions(ctx context.Context) ([]sweep.Entry, error) {
	entries, err := ts.Sweeper.Entries(ctx)
	return pull.Own(entries), err
}

// pick returns the train with an ID or, without an ID, the only one that runs.
func pick(trains []ledger.Train, id string) (*ledger.Train, error) {
	var found []*ledger.Train
	for i, t := range trains {
		if t.ID == id || (id == "" && t.Ended.IsZero()) {
			found = append(found, &trains[i])
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case id != "":
		return nil, fmt.Errorf("there is no train %q; see `git shepherd train status`", id)
	case len(found) == 0:
		return nil, errors.New("no train is running; see `git shepherd train status`")
	}
	return nil, fmt.Errorf("both %s and %s are running; name one", found[0].ID, found[1].ID)
}
