package train

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// OfferText is what a train that has ended, with some work merged, tells the user.
const OfferText = "Work has been merged. Fast-forward the main checkout with `git shepherd train finish`."

// End ends the train with an ID, or the only one that runs.
func (ts Trains) End(ctx context.Context, id string) (ledger.Train, error) {
	var ended *ledger.Train
	_, err := ts.update(ctx, func(journal *ledger.Journal) error {
		t, err := pick(journal.Trains, id)
		if err != nil {
			return err
		}
		if !t.Ended.IsZero() {
			return fmt.Errorf("train %s has already ended; see `git shepherd train status %[1]s`", id)
		}
		t.Ended = ts.Ledger.Now().UTC()
		ended = t
		return nil
	})
	if err != nil {
		return ledger.Train{}, err
	}
	return *ended, nil
}

// Archiving ends the train that a session runs, or takes the session out of the
// trains that it is a member of. It returns what to tell the user.
func (ts Trains) Archiving(ctx context.Context, id string) (notes []string, err error) {
	var ended []*ledger.Train
	_, err = ts.update(ctx, func(journal *ledger.Journal) error {
		ended = nil // the write may be tried again
		for i := range journal.Trains {
			t := &journal.Trains[i]
			if t.Session == id && t.Ended.IsZero() {
				t.Ended = ts.Ledger.Now().UTC()
				ended = append(ended, t)
			}
		}
		ts.leave(journal, id, false)
		return nil
	})
	for _, t := range ended {
		next := OfferText
		if t.Offered.IsZero() {
			next = "No merge has been seen yet; `git shepherd train status` asks the remote."
		}
		notes = append(notes, "Ended train "+t.ID+". "+next)
	}
	return notes, err
}

// leave notes that a member's session is going, and whether its work has landed.
func (ts Trains) leave(journal *ledger.Journal, id string, landed bool) {
	for _, t := range journal.Trains {
		for i := range t.Members {
			member := &t.Members[i]
			if member.Session != id || !ts.followed(t) {
				continue
			}
			member.Left = true
			if landed {
				member.Pull.State = ledger.PullMerged
			}
		}
	}
}
