// Package train runs merge trains: queues of pull requests that an agent or a
// person merges in order. A train is one record in the ledger's journal, and its
// members' marks follow from that, so they cannot outlive it.
package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const (
	// lateMerge is how long after a train's end a merge still counts towards its offer.
	lateMerge = 30 * time.Minute
	// maxSilence is how long a train may show no sign of life.
	maxSilence = 24 * time.Hour
)

// Trains holds one repository's trains.
type Trains struct{ *session.Manager }

// State is where a train stands.
type State string

// The states.
const (
	Running State = "running"
	// Waiting has ended with nothing merged, and a late merge would still count.
	Waiting  State = "waiting"
	Ended    State = "ended"
	Offered  State = "offered"
	Finished State = "finished"
)

// StateOf tells the state of a train that has not crashed.
func StateOf(t ledger.Train, now time.Time) State {
	switch {
	case t.Ended.IsZero():
		return Running
	case !t.Finished.IsZero():
		return Finished
	case !t.Offered.IsZero():
		return Offered
	case now.Sub(t.Ended) <= lateMerge:
		return Waiting
	}
	return Ended
}

// Marked reports that a member of a train that has not crashed is being merged.
func Marked(t ledger.Train, m ledger.TrainMember) bool {
	return t.Ended.IsZero() && m.Session != "" && !m.Left && m.Pull.State == ledger.PullOpen
}

// Queued returns the numbers of the pull requests in the trains that run, sorted.
func Queued(trains []ledger.Train) (numbers []int) {
	for _, t := range trains {
		for _, m := range t.Members {
			if t.Ended.IsZero() && m.Pull.Number != 0 {
				numbers = append(numbers, m.Pull.Number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// current drops the trains that have crashed, or ended as long ago as the trash keeps things.
// It reads the sessions after the journal, so that a train's session is never too new for it.
func (y Trains) current(ctx context.Context, trains []ledger.Train) ([]ledger.Train, error) {
	var sessions []ledger.Session
	if slices.ContainsFunc(trains, func(t ledger.Train) bool { return t.Ended.IsZero() && t.Session != "" }) {
		var err error
		if sessions, err = y.Ledger.Sessions(ctx); err != nil {
			return nil, err
		}
	}
	now := y.Ledger.Now()
	return slices.DeleteFunc(trains, func(t ledger.Train) bool {
		return sweep.TrainCrashed(t, sessions, now) || !t.Ended.IsZero() && now.Sub(t.Ended) > max(y.Sweeper.Policy.Keep, maxSilence)
	}), nil
}

// Trains returns the trains as last seen, oldest first. It changes nothing.
func (y Trains) List(ctx context.Context) ([]ledger.Train, error) {
	journal, err := y.Ledger.Journal(ctx)
	if err != nil {
		return nil, err
	}
	return y.current(ctx, journal.Trains)
}

// update changes the trains in one write, along with the offers and the events that follow from that.
func (y Trains) update(ctx context.Context, change func(*ledger.Journal) error) ([]ledger.Train, error) {
	journal, err := y.Ledger.UpdateJournal(ctx, func(j *ledger.Journal) (err error) {
		if j.Trains, err = y.current(ctx, j.Trains); err != nil {
			return err
		}
		before := map[string]ledger.Train{}
		for _, t := range j.Trains {
			t.Members = slices.Clone(t.Members)
			before[t.ID] = t
		}
		if err := change(j); err != nil {
			return err
		}
		for i := range j.Trains {
			j.Events = append(j.Events, settle(before[j.Trains[i].ID], &j.Trains[i], y.Ledger.Now().UTC())...)
		}
		return nil
	})
	return journal.Trains, err
}

// settle makes the offer if it is due, and returns the events of a train's change.
func settle(before ledger.Train, t *ledger.Train, now time.Time) (events []ledger.Event) {
	add := func(happened bool, kind, session, detail string) {
		if happened {
			events = append(events, ledger.Event{Time: now, Type: kind, Session: session, Train: t.ID, Detail: detail})
		}
	}
	add(before.ID == "", "train", "", "started")
	add(before.Ended.IsZero() && !t.Ended.IsZero(), "train", "", "ended")
	for i, m := range t.Members {
		was := i < len(before.Members) && Marked(before, before.Members[i])
		add(!was && Marked(*t, m), "merging", m.Session, fmt.Sprintf("#%d marked", m.Pull.Number))
		add(was && !Marked(*t, m), "merging", m.Session, fmt.Sprintf("#%d cleared", m.Pull.Number))
	}
	if !slices.Equal(before.Members, t.Members) {
		t.Active = now
	}
	// Work in the main checkout leaves that on a branch which no fast-forward would suit.
	credited := slices.ContainsFunc(t.Members, func(m ledger.TrainMember) bool { return m.Isolated && m.Pull.State == ledger.PullMerged })
	if credited && StateOf(*t, now) == Waiting {
		t.Offered = now
		add(true, "offer", "", "`git shepherd train finish` fast-forwards the main checkout")
	}
	add(before.Finished.IsZero() && !t.Finished.IsZero(), "train", "", "finished")
	return events
}

// followed reports that a train's members still matter.
func (y Trains) followed(t ledger.Train) bool {
	return t.Ended.IsZero() || y.Ledger.Now().Sub(t.Ended) <= lateMerge
}

func (y Trains) sessions(ctx context.Context) ([]sweep.Entry, error) {
	entries, err := y.Sweeper.Entries(ctx)
	return pull.Own(entries), err
}

// pick returns the train with an ID or, without one, the only one in a state.
func (y Trains) pick(trains []ledger.Train, id string, state State) (*ledger.Train, error) {
	var found []*ledger.Train
	for i, t := range trains {
		if t.ID == id || id == "" && StateOf(t, y.Ledger.Now()) == state {
			found = append(found, &trains[i])
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case id != "":
		return nil, fmt.Errorf("there is no train %q; see `git shepherd train status`", id)
	case len(found) == 0:
		return nil, fmt.Errorf("no train is %s; see `git shepherd train status`", state)
	}
	return nil, fmt.Errorf("both %s and %s are %s; name one", found[0].ID, found[1].ID, state)
}

// Status returns the train with an ID or else those that are not over, or failing that the last.
func (y Trains) Status(ctx context.Context, id string) ([]ledger.Train, error) {
	trains, err := y.List(ctx)
	if err != nil {
		return nil, err
	}
	if id != "" {
		t, err := y.pick(trains, id, "")
		if err != nil {
			return nil, err
		}
		return []ledger.Train{*t}, nil
	}
	open := slices.DeleteFunc(slices.Clone(trains), func(t ledger.Train) bool {
		state := StateOf(t, y.Ledger.Now())
		return state == Ended || state == Finished
	})
	if len(open) == 0 {
		return trains[max(0, len(trains)-1):], nil
	}
	return open, nil
}

// In returns the trains of a repository.
func In(manager *session.Manager) Trains { return Trains{Manager: manager} }
