package sweep

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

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
			// No branch need keep a base that is only a commit.
			item.Unproved = !x.discard && !sub.Stale && (!sub.Landed.Verdict.Proved() || x.facts.baseOf(sub, x.Policy).Branch == "")
		}
		if sub.unprovedHead && !x.discard && !sub.Stale {
			item.Head, item.Unproved = sub.tree.Head, true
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
	if err := files.Write(filepath.Join(dir, runningFile), nil, 0o600); err != nil {
		return err
	}
	if err := files.Write(filepath.Join(dir, configFile), sections, 0o600); err != nil {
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
