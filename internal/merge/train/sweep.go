package train

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// The holds that this package adds to a sweep.
const (
	// CodeMerging is a member's mark: its pull request is open, and its train runs.
	CodeMerging sweep.Code = "merging"
	// CodeTrain holds a running train's own session, and its other members.
	CodeTrain sweep.Code = "train"
)

// Attach adds the trains' rules to a repository's sweep.
func Attach(ctx context.Context, m *session.Manager) {
	y, sweeper := In(m), m.Sweeper
	holds, beforeRemove, seen := sweeper.Holds, sweeper.BeforeRemove, &glimpse{yard: y}
	sweeper.Holds = func(e sweep.Entry) []sweep.Hold {
		if e.Session == nil || !fleet.Unlanded(e) {
			return holds(e)
		}
		trains, err := seen.trains(ctx, "hold "+e.Session.ID)
		if err != nil {
			return append(holds(e), sweep.Hold{Code: sweep.CodeUnreadable, Detail: "it may be in a train: " + err.Error(), Remedy: "mend that record"})
		}
		return append(holdsOf(trains, e.Session.ID), holds(e)...)
	}
	sweeper.BeforeRemove = func(ctx context.Context, e sweep.Entry) error {
		if err := beforeRemove(ctx, e); err != nil || e.Session == nil {
			return err
		}
		// A sweep may be the first to see the merge, and the last to know whose it is.
		trains, _ := seen.trains(ctx, "remove "+e.Session.ID) // unreadable, they could make no offer
		if !slices.ContainsFunc(trains, func(t ledger.Train) bool { return y.followed(t) && memberOf(t, e.Session.ID) >= 0 }) {
			return nil
		}
		_, err := y.update(ctx, func(j *ledger.Journal) error {
			y.leave(j, e.Session.ID, !fleet.Unlanded(e))
			return nil
		})
		return err
	}
}

func memberOf(t ledger.Train, id string) int {
	return slices.IndexFunc(t.Members, func(m ledger.TrainMember) bool { return m.Session == id })
}

func holdsOf(trains []ledger.Train, id string) (holds []sweep.Hold) {
	for _, t := range trains {
		remedy := "wait for the train, or `git shepherd train end " + t.ID + "`"
		switch i := memberOf(t, id); {
		case !t.Ended.IsZero():
		case t.Session == id:
			holds = append(holds, sweep.Hold{Code: CodeTrain, Detail: "it runs train " + t.ID, Remedy: remedy})
		case i >= 0 && Marked(t, t.Members[i]):
			holds = append(holds, sweep.Hold{Code: CodeMerging, Detail: fmt.Sprintf("train %s is merging it", t.ID), Remedy: remedy})
		case i >= 0 && !t.Members[i].Left:
			holds = append(holds, sweep.Hold{Code: CodeTrain, Detail: "it is in train " + t.ID, Remedy: remedy})
		}
	}
	return holds
}

// glimpse reads the trains once for a whole plan. A plan asks about each session
// once, so a question that comes again belongs to the next.
type glimpse struct {
	yard  Trains
	mu    sync.Mutex
	read  time.Time
	asked map[string]bool
	found []ledger.Train
	err   error
}

func (g *glimpse) trains(ctx context.Context, question string) ([]ledger.Train, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.asked[question] || time.Since(g.read) > time.Second {
		g.found, g.err = g.yard.List(ctx)
		g.read, g.asked = time.Now(), map[string]bool{}
	}
	g.asked[question] = true
	return g.found, g.err
}
