package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	// maxReplaced is how many refused branches may give up their place under the limit to others.
	// Each may cost two pushes, and a forge may refuse them all.
	maxReplaced = 20
	// timeToSettle is how long an interrupted sweep goes on to record what it did. CI kills a job soon after.
	timeToSettle = 7 * time.Second
)

// remoteDeletion is one run's deletions on a remote.
type remoteDeletion struct {
	sweeper *Sweeper
	remote  *git.Remote
	outcome *Outcome
	record  ledger.Run
	// refused counts the deletions that the remote has refused.
	refused int
}

// deleteOnRemote deletes the outcome's Reaped entries, and moves those that stay to Failed. It takes three steps:
//
//  1. Push the trash record, with every item unconfirmed.
//  2. Push the deletions.
//  3. Push the record again: confirmed for what went, and without what certainly stayed.
//
// After a crash at any point, the record has every branch that may be gone.
// The first two steps are repeated for branches that take the place of refused ones under the limit.
func (s *Sweeper) deleteOnRemote(ctx context.Context, f *remoteFacts, outcome *Outcome) error {
	planned := outcome.Reaped
	outcome.Reaped = nil
	if len(planned) == 0 {
		return nil
	}
	settling, cancel := outlast(ctx, timeToSettle)
	defer cancel()
	d := &remoteDeletion{sweeper: s, remote: f.remote, outcome: outcome}
	d.record = s.Ledger.NewRun(string(reaping), f.remote.Name, f.runs)
	if err := d.delete(ctx, settling, planned); err != nil {
		return fmt.Errorf("nothing was deleted: %w", err)
	}

	// Otherwise the same refused branches, being the oldest, would use up the limit of every sweep.
	for replaced := 0; replaced < min(d.refused, maxReplaced) && ctx.Err() == nil; {
		next := nextPastTheLimit(outcome.Kept, d.refused-replaced)
		replaced = d.refused
		if err := d.delete(ctx, settling, next); err != nil {
			outcome.warn("delete others in place of the refused branches", err)
			break
		}
	}
	outcome.warn("update the trash record", s.Ledger.SaveRun(settling, &d.record))
	return nil
}

// outlast returns a context that ends some time after ctx does.
func outlast(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(by, func() { cancel(context.Cause(ctx)) })
	})
	return longer, func() {
		stop()
		cancel(nil)
	}
}

// nextPastTheLimit returns up to so many of the entries that only the limit holds, oldest first.
func nextPastTheLimit(kept []Entry, most int) []Entry {
	waiting := filter(kept, func(entry Entry) bool { return entry.Has(CodeOverLimit) })
	slices.SortStableFunc(waiting, func(a, b Entry) int { return a.landedAt().Compare(b.landedAt()) })
	waiting = waiting[:min(most, len(waiting))]
	for i := range waiting {
		waiting[i].State = Reapable
		waiting[i].Holds = nil
	}
	return waiting
}

// delete takes the first two steps for some entries. After an error, none of them was deleted.
func (d *remoteDeletion) delete(ctx, settling context.Context, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	d.sweeper.progress("deleting %s on %s", count(len(entries), "item"), d.remote.Name)
	var going []Entry
	var unprepared []Failure
	for i, err := range d.sweeper.prepareRemoval(ctx, entries) {
		if err != nil {
			unprepared = append(unprepared, Failure{Entry: entries[i], Err: err})
		} else {
			going = append(going, entries[i])
		}
	}
	err := d.announce(ctx, going)
	//safety:false the remote gets the record first
	if err != nil {
		return err
	}

	d.outcome.Failed = append(d.outcome.Failed, unprepared...)
	tried := map[string]bool{}
	for _, entry := range entries {
		tried[entry.Branch] = true
	}
	d.outcome.Kept = slices.DeleteFunc(d.outcome.Kept, func(entry Entry) bool { return tried[entry.Branch] })
	for i, err := range d.push(ctx, settling, going) {
		d.note(going[i], err)
	}
	return nil
}

// announce pushes the record with an unconfirmed item for each entry. The items join d.record when their fate is known.
func (d *remoteDeletion) announce(ctx context.Context, going []Entry) error {
	announced := d.record
	announced.Items = slices.Clone(d.record.Items)
	for _, entry := range going {
		announced.Items = append(announced.Items, remoteItem(entry, false))
	}
	err := d.sweeper.Ledger.SaveRun(ctx, &announced)
	d.record.Commit = announced.Commit
	if errors.Is(err, git.ErrRefused) {
		return fmt.Errorf("%w; the remote must accept pushes to refs/shepherd/", err)
	}
	return err
}

func remoteItem(entry Entry, confirmed bool) ledger.Item {
	return ledger.Item{
		Branch:      entry.Branch,
		Tip:         entry.Tip,
		Witness:     entry.Landed.Witness,
		Base:        git.Remotes + entry.Base,
		Unconfirmed: !confirmed,
	}
}

// push deletes the branches, and returns an error for each. If it is interrupted, it asks the remote which are gone.
func (d *remoteDeletion) push(ctx, settling context.Context, going []Entry) []error {
	deletions := make([]git.RefUpdate, len(going))
	for i, entry := range going {
		deletions[i] = git.RefUpdate{Name: git.Heads + entry.Branch, Old: entry.Tip}
	}
	errs := d.remote.Push(ctx, deletions...)
	if ctx.Err() == nil {
		return errs
	}
	left, err := d.remote.List(settling, git.Heads+"*")
	if err != nil {
		return errs
	}
	for i, deletion := range deletions {
		if left.Get(deletion.Name).ID == "" && !certainlyStayed(errs[i]) {
			errs[i] = nil
		}
	}
	return errs
}

// note puts the result of one deletion in the outcome and in the record.
func (d *remoteDeletion) note(entry Entry, err error) {
	if err == nil {
		d.outcome.Reaped = append(d.outcome.Reaped, entry)
	} else {
		d.outcome.Failed = append(d.outcome.Failed, Failure{Entry: entry, Err: withRemedy(err)})
	}
	//safety:false an unanswered deletion stays in the trash
	if !certainlyStayed(err) {
		d.record.Items = append(d.record.Items, remoteItem(entry, err == nil))
		d.outcome.Run = d.record.ID
	} else {
		d.refused++
	}
}

func certainlyStayed(deletionErr error) bool {
	return errors.Is(deletionErr, git.ErrRemoteMoved) || errors.Is(deletionErr, git.ErrRefused)
}

// withRemedy adds the next step to the failure of a deletion.
func withRemedy(err error) error {
	switch {
	case errors.Is(err, git.ErrRefusedWithOthers):
		return fmt.Errorf("%w; deal with the other refusals, or name this branch", err)
	case errors.Is(err, git.ErrRefused):
		return fmt.Errorf("%w; allow the deletion on the forge, or add the branch to shepherd.protect", err)
	case errors.Is(err, git.ErrRemoteMoved):
		return fmt.Errorf("%w; the next sweep judges it again", err)
	}
	return fmt.Errorf("%w; in case it is gone, the trash has it", err)
}
