package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Outcome is what a sweep did.
type Outcome struct {
	// Run names the trash record, for Undo. It is empty if nothing was removed.
	Run    string
	Base   string
	Reaped []Entry
	Kept   []Entry
	// Failed lists what the plan would have removed, and is still there.
	Failed []Failure
	// Warnings are chores that failed, and lost nothing. A later sweep tries them again.
	Warnings []error
	// MoreWithHistory counts the further entries that Policy.History would have reaped.
	MoreWithHistory int
}

// Failure is an entry that could not be removed.
type Failure struct {
	Entry
	Err error
}

// Outcome returns what executing the plan would do if nothing failed.
func (p Plan) Outcome() Outcome {
	outcome := Outcome{Base: p.Base, MoreWithHistory: p.MoreWithHistory}
	for _, entry := range p.Entries {
		if entry.State == Reapable {
			outcome.Reaped = append(outcome.Reaped, entry)
		} else {
			outcome.Kept = append(outcome.Kept, entry)
		}
	}
	return outcome
}

// Reap removes what Plan calls Reapable, renews live leases, and expires old
// trash. One entry's failure does not stop the rest.
func (s *Sweeper) Reap(ctx context.Context, names ...string) (Outcome, error) {
	return s.sweep(ctx, names, false)
}

// Discard removes the named entries whatever their verdict, and puts their
// commits, changes and untracked files in the trash. What is live, protected or
// cannot be saved is Kept.
func (s *Sweeper) Discard(ctx context.Context, names ...string) (Outcome, error) {
	if len(names) == 0 {
		return Outcome{}, errors.New("name the sessions or branches to discard")
	}
	return s.sweep(ctx, names, true)
}

func (s *Sweeper) sweep(ctx context.Context, names []string, discard bool) (outcome Outcome, err error) {
	err = s.Exclusively(ctx, func() error {
		f, holds, err := s.plan(ctx, names, discard)
		if err != nil {
			return err
		}
		if err := s.writeAdoptions(ctx, f); err != nil {
			return err
		}
		outcome = s.describe(f, holds, discard).Outcome()
		x := execution{Sweeper: s, facts: f, going: f.going(holds), discard: discard}
		if err := x.run(ctx, &outcome); err != nil {
			return err
		}
		if !discard && ctx.Err() == nil {
			outcome.warn("renew leases", s.tendLeases(ctx, f, holds))
			outcome.warn("expire the trash", s.expire(ctx, f))
		}
		if s.Chores != nil && ctx.Err() == nil {
			outcome.warn("tidy up", s.Chores(ctx))
		}
		return nil
	})
	return outcome, err
}

func (o *Outcome) warn(chore string, err error) {
	if err != nil {
		o.Warnings = append(o.Warnings, fmt.Errorf("%s: %w", chore, err))
	}
}

// execution carries out a plan. The order is what makes a crash harmless:
//
//  1. the trash record is written;
//  2. each worktree is checked again, and taken apart by renames;
//  3. the refs are deleted, each only at the commit that was judged;
//  4. settle deletes the folders whose refs went, and puts the others back.
type execution struct {
	*Sweeper
	facts   *facts
	going   []*subject
	discard bool

	record ledger.Run
	errs   []error // for each of going
}

func (x *execution) run(ctx context.Context, outcome *Outcome) error {
	if len(x.going) == 0 {
		return nil
	}
	x.progress("removing %s", count(len(x.going), "item"))
	x.errs = make([]error, len(x.going))
	err := x.writeRecord(ctx)
	if err == nil {
		x.removeWorktrees(ctx)
		x.deleteRefs(ctx)
	}
	var doubted []ledger.Item
	for i, failure := range x.errs {
		if failure != nil && x.record.Items != nil {
			doubted = append(doubted, x.record.Items[i])
		}
	}
	// An interrupt must not stop the putting back.
	_, settleErr := x.settle(context.WithoutCancel(ctx), x.record.ID, &x.record, doubted)
	if err != nil {
		return fmt.Errorf("nothing was removed: %w", err)
	}
	outcome.warn("tidy up", settleErr)
	outcome.Reaped = nil
	for i, sub := range x.going {
		entry := sub.Entry
		if entry.State = Reapable; x.errs[i] == nil {
			outcome.Run, outcome.Reaped = x.record.ID, append(outcome.Reaped, entry)
		} else {
			outcome.Failed = append(outcome.Failed, Failure{entry, x.errs[i]})
		}
	}
	return nil
}

func (x *execution) writeRecord(ctx context.Context) error {
	action := "reap"
	if x.discard {
		action = "discard"
	}
	x.record = x.Ledger.NewRun(action, "", x.facts.runs)
	stranded, err := x.strandedCommits(ctx)
	if err != nil {
		return err
	}
	branches := map[string]bool{}
	for i, sub := range x.going {
		item := ledger.Item{Commits: stranded[i], Blobs: sub.contents.status.Staged}
		if sub.Tip != "" {
			item.Branch, item.Tip, branches[sub.Branch] = sub.Branch, sub.Tip, true
			item.Unproved = !x.discard && !sub.Landed.Verdict.Proved()
		}
		if session := sub.Session; session != nil {
			item.Session, item.Name, item.Lease, item.Opened = session.ID, session.Name, session.Commit, session.Opened
		}
		if sub.Tip != "" && sub.Landed.Verdict == landed.Unknown && sub.Landed.TipTime.IsZero() {
			return fmt.Errorf("the commit of %s cannot be read, so it cannot be saved; use `git branch -D` if it is lost", sub.Branch)
		}
		x.record.Items = append(x.record.Items, item)
	}
	sections, err := x.repo.BranchSections(branches)
	if err != nil {
		return err
	}
	dir := x.runDir(x.record.ID)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := git.WriteFile(filepath.Join(dir, runningFile), nil, 0o600); err != nil {
		return err
	}
	if err := git.WriteFile(filepath.Join(dir, configFile), sections, 0o600); err != nil {
		return err
	}
	return x.Ledger.SaveRun(ctx, &x.record)
}

// strandedCommits lists, for each subject, the commits that only its reflogs or its HEAD reach.
func (x *execution) strandedCommits(ctx context.Context) ([][]string, error) {
	if err := x.readReflogs(ctx, x.going); err != nil {
		return nil, err
	}
	visited := make([][]string, len(x.going))
	var all []string
	safe := []string{x.facts.base.ID}
	for i, sub := range x.going {
		for _, entry := range slices.Concat(sub.reflog, sub.headLog) {
			visited[i] = append(visited[i], entry.ID)
		}
		if sub.linked() {
			visited[i] = append(visited[i], sub.tree.Head)
		}
		slices.Sort(visited[i])
		visited[i] = slices.DeleteFunc(slices.Compact(visited[i]), func(id string) bool { return id == sub.Tip || id == "" })
		all = append(all, visited[i]...)
	}
	beyond, err := x.repo.Beyond(ctx, all, safe)
	for i, sub := range x.going {
		visited[i] = slices.DeleteFunc(visited[i], func(id string) bool {
			_, outside := beyond[id]
			return !outside || slices.Contains(sub.Landed.Commits, id)
		})
	}
	return visited, err
}

func (x *execution) removeWorktrees(ctx context.Context) {
	for i, sub := range x.going {
		if x.BeforeRemove != nil {
			x.errs[i] = x.BeforeRemove(ctx, sub.Entry)
		}
	}
	worktrees, listErr := x.repo.Worktrees(ctx)
	folders := make([]string, len(x.going))
	for i, sub := range x.going {
		if sub.linked() {
			folders[i] = sub.Worktree
		}
	}
	busy := x.processHolds(folders)
	inParallel(len(x.going), func(i int) {
		sub := x.going[i]
		if x.errs[i] = errors.Join(x.errs[i], listErr, heldBy(busy[i])); x.errs[i] != nil || sub.Session == nil {
			return
		}
		if holder := sub.Session.Holder; holder != nil && proc.Identity(*holder).State() == proc.Running {
			x.errs[i] = errors.New("its holder is running")
		} else if sub.linked() {
			x.errs[i] = x.removeWorktree(ctx, sub, worktrees)
		}
	})
	// A process that entered a folder since the scan has been carried aside with it.
	for i, sub := range x.going {
		if folders[i] = ""; sub.linked() && x.errs[i] == nil {
			folders[i] = asidePath(sub, x.record.ID)
		}
	}
	for i, holds := range x.processHolds(folders) {
		x.errs[i] = errors.Join(x.errs[i], heldBy(holds))
	}
}

func heldBy(holds []Hold) error {
	if len(holds) == 0 {
		return nil
	}
	return errors.New(holds[0].Detail)
}

func (x *execution) removeWorktree(ctx context.Context, planned *subject, worktrees []git.Worktree) error {
	if !slices.Contains(worktrees, *planned.tree) {
		return errStirred
	}
	before, err := fingerprint(planned.Worktree, planned.tree.AdminDir)
	if err != nil {
		return err
	}
	now := *planned
	holds := append(x.glance(ctx, &now), x.search(ctx, &now)...)
	if x.discard {
		holds = slices.DeleteFunc(holds, func(h Hold) bool { return h.Code.discardable() })
	}
	if err := heldBy(holds); err != nil {
		return err
	}
	// The fingerprint starts after the listing, so what the listing said is read once more.
	if same, err := x.repo.Unmoved(ctx, *planned.tree); err != nil || !same || !slices.Equal(now.contents.status.Staged, planned.contents.status.Staged) {
		return errors.Join(errStirred, err)
	}
	return x.bin(x.record.ID, now.Session.ID).takeApart(&now, x.record.ID, before)
}

func (x *execution) deleteRefs(ctx context.Context) {
	x.recheckBranches(ctx)
	groups := make([][]git.RefUpdate, len(x.going))
	deleted := map[string]bool{} // two sessions can name one branch
	for i, sub := range x.going {
		if x.errs[i] != nil {
			continue
		}
		if sub.Tip != "" && !deleted[sub.Branch] {
			groups[i], deleted[sub.Branch] = append(groups[i], git.RefUpdate{Name: git.Heads + sub.Branch, Old: sub.Tip}), true
		}
		if sub.Session != nil {
			groups[i] = append(groups[i], git.RefUpdate{Name: sub.Session.Ref, Old: sub.Session.Commit})
		}
	}
	// Once begun, the transaction is quicker to finish than to interrupt.
	for i, err := range x.repo.UpdateGroups(context.WithoutCancel(ctx), x.record.Action, groups) {
		if x.errs[i] == nil {
			x.errs[i] = err
		}
	}
}

// recheckBranches fails what has moved, has been checked out, or is needed by something that stays after all.
func (x *execution) recheckBranches(ctx context.Context) {
	refs, err := x.repo.Refs(ctx, git.Heads)
	worktrees, listErr := x.repo.Worktrees(ctx)
	needed := map[string]Hold{}
	for _, tree := range worktrees {
		for _, branch := range tree.Branches() {
			needed[branch] = checkedOutHold(tree, true)
		}
	}
	for again := true; again; {
		again = false
		for i, sub := range x.going {
			switch hold, isNeeded := needed[sub.Branch]; {
			case x.errs[i] != nil:
			case err != nil || listErr != nil:
				x.errs[i] = errors.Join(err, listErr)
			case refs.Get(git.Heads+sub.Branch).ID != sub.Tip:
				x.errs[i] = errors.New("its branch moved during the sweep")
			case isNeeded && sub.Tip != "":
				x.errs[i] = errors.New(hold.Detail)
			default:
				continue
			}
			x.facts.eachNeed(sub, x.Policy, func(branch string, reason Hold) {
				if _, known := needed[branch]; !known {
					needed[branch], again = reason, true
				}
			})
		}
	}
}
