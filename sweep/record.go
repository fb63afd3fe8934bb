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

// itemKey tells an item from the others of its run.
type itemKey struct {
	session string
	branch  string
}

func keyOf(item ledger.Item) itemKey { return itemKey{session: item.Session, branch: item.Branch} }

// commitsOf lists the commits of an item's work.
func commitsOf(item ledger.Item) []string {
	return filter(append([]string{item.Tip, item.Head}, item.Commits...), func(id string) bool { return id != "" })
}

// writeRecord writes all that undo needs but the worktrees: the run's folder, and then its record.
func (x *execution) writeRecord(ctx context.Context) error {
	x.record = x.Ledger.NewRun(string(x.act), "", x.facts.runs)
	for _, r := range x.pending() {
		if r.Tip != "" && r.Landed.Verdict == landed.Unknown && r.Landed.TipTime.IsZero() {
			r.err = fmt.Errorf("the commit of %s cannot be read, so it cannot be saved; "+
				"use `git branch -D` if it is lost", r.Branch)
		}
	}
	pending := x.pending()
	stranded, err := x.strandedCommits(ctx, subjectsOf(pending))
	if err != nil {
		return err
	}
	branches := map[string]bool{}
	for i, r := range pending {
		r.item = x.itemOf(r)
		r.item.Commits = stranded[i]
		x.record.Items = append(x.record.Items, r.item)
		if r.Tip != "" {
			branches[r.Branch] = true
		}
	}
	if err := x.makeRunDir(branches); err != nil {
		return err
	}
	if err := x.keepCommittedLFS(ctx, x.record, x.facts.base.ID); err != nil {
		return fmt.Errorf("keep the Git LFS objects: %w", err)
	}
	return x.Ledger.SaveRun(ctx, &x.record)
}

func (x *execution) itemOf(r *removal) ledger.Item {
	item := ledger.Item{Blobs: r.contents.status.Staged, Discarded: r.discarded}
	if r.Tip != "" {
		item.Branch = r.Branch
		item.Tip = r.Tip
	}
	if r.isSession() {
		item.Session = r.Session.ID
		item.Name = r.Session.Name
		item.Lease = r.Session.Commit
		item.Opened = r.Session.Opened
	}
	if r.discarded {
		return item
	}

	base := x.facts.baseOf(r.subject, x.Policy)
	// No branch need keep a base that is only a commit, so that is no lasting proof.
	proved := outlivesTrash(r.Landed) && base.Branch != ""
	item.Unproved = r.Tip != "" && !proved
	if proved {
		item.Witness = r.Landed.Witness
		item.Base = base.Ref
	}
	//safety:false an unproved HEAD does not expire
	if r.head.Tip != "" {
		item.Head = r.head.Tip
		item.Unproved = !proved || r.unprovedHead
	}
	return item
}

// makeRunDir makes the run's folder, marked as running, with the config of its branches.
func (x *execution) makeRunDir(branches map[string]bool) error {
	sections, err := x.repo.BranchSections(branches)
	if err != nil {
		return err
	}
	dir := x.runDir(x.record.ID)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil { // it will have files such as .env
		return err
	}
	if err := files.Write(filepath.Join(dir, runningFile), nil, 0o600); err != nil {
		return err
	}
	return files.Write(filepath.Join(dir, configFile), sections, 0o600)
}

// strandedCommits lists, for each subject, the commits that only its reflogs or its HEAD reach.
func (x *execution) strandedCommits(ctx context.Context, subjects []*subject) ([][]string, error) {
	if err := x.readReflogs(ctx, subjects); err != nil {
		return nil, err
	}
	visited := make([][]string, len(subjects))
	for i, sub := range subjects {
		visited[i] = sub.visitedCommits()
	}
	outsideBase, err := x.repo.Beyond(ctx, slices.Concat(visited...), []string{x.facts.base.ID})
	if err != nil {
		return nil, err
	}
	stranded := make([][]string, len(subjects))
	for i, sub := range subjects {
		stranded[i] = filter(visited[i], func(id string) bool {
			_, outside := outsideBase[id]
			onBranch := sub.Tip != "" && slices.Contains(sub.Landed.Commits, id)
			return outside && !onBranch
		})
	}
	return stranded, nil
}

// visitedCommits lists where the branch and the worktree's HEAD have been, but for the tip.
func (sub *subject) visitedCommits() []string {
	var visited []string
	for _, entry := range slices.Concat(sub.reflog, sub.headLog) {
		visited = append(visited, entry.ID)
	}
	if sub.linked() {
		visited = append(visited, sub.tree.Head)
	}
	slices.Sort(visited)
	return filter(slices.Compact(visited), func(id string) bool { return id != sub.Tip && git.IsID(id) })
}
