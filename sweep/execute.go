package sweep

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// execution carries out a plan. The order is what makes a crash harmless:
//
//  1. the trash record is written (record.go);
//  2. each worktree is checked again (recheck.go), and taken apart by renames (takeapart.go);
//  3. the refs are deleted, each only at the commit that was judged;
//  4. finish deletes the folders whose refs went, and puts the others back (finish.go).
type execution struct {
	*Sweeper
	facts    *facts
	act      action
	removals []*removal
	record   ledger.Run
}

// removal is one subject on its way out.
type removal struct {
	*subject
	// discarded reports that it goes whatever its verdict, and with its uncommitted work.
	discarded bool
	item      ledger.Item
	// err is why it stays after all. No later step touches a removal that has one.
	err error
}

// execute removes the subjects, and says in outcome which went and which failed.
func (s *Sweeper) execute(ctx context.Context, f *facts, going []*subject, act action, outcome *Outcome) error {
	if len(going) == 0 {
		return nil
	}
	s.progress("removing %s", count(len(going), "item"))
	x := &execution{Sweeper: s, facts: f, act: act}
	for _, sub := range going {
		x.removals = append(x.removals, &removal{subject: sub, discarded: act == discarding || sub.Stale})
	}
	x.failUnfinished()

	recordErr := x.writeRecord(ctx)
	//safety:true nothing goes without its record
	if recordErr == nil {
		x.removeWorktrees(ctx)
		x.recheckBranches(ctx)
		x.deleteRefs(ctx)
	}
	// An interrupt must not stop the putting back.
	litter, err := x.finish(context.WithoutCancel(ctx), &x.record, x.failedItems())
	if recordErr != nil {
		return fmt.Errorf("nothing was removed: %w", recordErr)
	}
	outcome.warn("finish the run", err)
	outcome.warn("tidy up", litter)
	x.report(outcome)
	return nil
}

// pending lists the removals that have not failed.
func (x *execution) pending() []*removal {
	return filter(x.removals, func(r *removal) bool { return r.err == nil })
}

func subjectsOf(removals []*removal) []*subject {
	subjects := make([]*subject, len(removals))
	for i, r := range removals {
		subjects[i] = r.subject
	}
	return subjects
}

// failUnfinished keeps the sessions whose worktrees an earlier run has left in pieces.
func (x *execution) failUnfinished() {
	for _, run := range x.Interrupted() {
		for _, r := range x.removals {
			if r.isSession() && x.bin(run, r.Session.ID).exists() {
				r.err = fmt.Errorf("the run %s has not put its worktree back; see `git shepherd doctor --fix`", run)
			}
		}
	}
}

func (x *execution) deleteRefs(ctx context.Context) {
	pending := x.pending()
	groups := make([][]git.RefUpdate, len(pending))
	deleted := map[string]bool{} // two sessions can name one branch
	for i, r := range pending {
		if r.Tip != "" && !deleted[r.Branch] {
			deleted[r.Branch] = true
			groups[i] = append(groups[i], git.RefUpdate{Name: git.Heads + r.Branch, Old: r.Tip})
		}
		if r.isSession() {
			groups[i] = append(groups[i], git.RefUpdate{Name: r.Session.Ref, Old: r.Session.Commit})
		}
	}
	// Once begun, the transaction is quicker to finish than to interrupt.
	for i, err := range x.repo.UpdateGroups(context.WithoutCancel(ctx), x.record.Action, groups) {
		pending[i].err = err
	}
}

func (x *execution) failedItems() map[itemKey]bool {
	failed := map[itemKey]bool{}
	for _, r := range x.removals {
		if r.err != nil {
			failed[keyOf(r.item)] = true
		}
	}
	return failed
}

func (x *execution) report(outcome *Outcome) {
	outcome.Reaped = nil
	for _, r := range x.removals {
		entry := r.Entry
		entry.State = Reapable
		if r.err != nil {
			outcome.Failed = append(outcome.Failed, Failure{Entry: entry, Err: r.err})
			continue
		}
		outcome.Run = x.record.ID
		outcome.Reaped = append(outcome.Reaped, entry)
	}
}
