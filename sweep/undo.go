package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Restoration is what an undo did.
type Restoration struct {
	Run   string
	Items []RestoredItem
	// RolledBack reports that the run had been cut short, and that putting its pieces back was all there was to do.
	RolledBack bool
}

// RestoredItem is an item that an undo tried to bring back. Unless Err is nil, it is still in the trash.
type RestoredItem struct {
	ledger.Item
	Worktree string
	// Absent lists the included files that did not come back, since the main checkout no longer has them.
	Absent []string
	Err    error
}

// ErrNothingToUndo is returned when the trash has nothing that fits.
var ErrNothingToUndo = errors.New("nothing to undo")

// Undo brings back a run's branches, their config, leases, worktrees and files,
// and overwrites nothing. An empty run means the latest. Only, unless it is
// empty, picks one item by its session's ID or name, or its branch.
func (s *Sweeper) Undo(ctx context.Context, run, only string) (result Restoration, err error) {
	err = s.locked(ctx, func(rolledBack []string) error {
		if n := len(rolledBack); n > 0 && run == "" && only == "" || slices.Contains(rolledBack, run) {
			result = Restoration{Run: cmp.Or(run, rolledBack[n-1]), RolledBack: true}
			return nil
		}
		runs, err := s.Ledger.Runs(ctx, "")
		if err != nil {
			return err
		}
		result, err = s.undoFrom(ctx, runs, run, only, s.restoreHere)
		return err
	})
	return result, err
}

// undoFrom marks the chosen items before and after restore, so that an undo
// that is cut short can be repeated, and no sweep takes its work away meanwhile.
func (s *Sweeper) undoFrom(ctx context.Context, runs []ledger.Run, id, only string, restore func(context.Context, ledger.Run, []RestoredItem)) (Restoration, error) {
	record, chosen, err := chooseItems(runs, id, only)
	if err != nil {
		return Restoration{}, err
	}
	s.progress("restoring %s", count(len(chosen), "item"))
	result := Restoration{Run: record.ID}
	for _, i := range chosen {
		record.Items[i].Undo = ledger.Restoring
		result.Items = append(result.Items, RestoredItem{Item: record.Items[i]})
	}
	if err := s.Ledger.SaveRun(ctx, &record); err != nil {
		return Restoration{}, err
	}
	restore(ctx, record, result.Items)
	for n, i := range chosen {
		if result.Items[n].Err == nil {
			record.Items[i].Undo = ledger.Restored
		}
	}
	return result, s.Ledger.SaveRun(context.WithoutCancel(ctx), &record)
}

func chooseItems(runs []ledger.Run, id, only string) (ledger.Run, []int, error) {
	for _, run := range slices.Backward(runs) {
		if id != "" && run.ID != id {
			continue
		}
		if run.Err != nil && id != "" {
			return run, nil, fmt.Errorf("%w; its commits are the parents of that ref", run.Err)
		}
		var chosen []int
		for i, item := range run.Items {
			if item.Undo != ledger.Restored && (only == "" || only == item.Branch || only == item.Session || only == item.Name) {
				chosen = append(chosen, i)
			}
		}
		if len(chosen) > 0 {
			return run, chosen, nil
		}
	}
	switch {
	case only != "":
		return ledger.Run{}, nil, fmt.Errorf("%w for %q; see `git shepherd trash`", ErrNothingToUndo, only)
	case id != "":
		return ledger.Run{}, nil, fmt.Errorf("%w in a run named %q; see `git shepherd trash`", ErrNothingToUndo, id)
	}
	return ledger.Run{}, nil, fmt.Errorf("%w: the trash is empty", ErrNothingToUndo)
}

func (s *Sweeper) restoreHere(ctx context.Context, record ledger.Run, items []RestoredItem) {
	refs, listErr := s.repo.Refs(ctx, git.Heads, ledger.LeaseRef(""))
	worktrees, treesErr := s.repo.Worktrees(ctx)
	groups, manifests := make([][]git.RefUpdate, len(items)), make([]*manifest, len(items))
	created := map[string]bool{}
	for i := range items {
		item := &items[i]
		if item.Err = cmp.Or(listErr, treesErr); item.Err == nil {
			manifests[i], item.Err = s.checkRestorable(record.ID, item.Item, refs, worktrees)
		}
		for _, u := range []git.RefUpdate{{Name: git.Heads + item.Branch, New: item.Tip}, {Name: ledger.LeaseRef(item.Session), New: item.Lease}} {
			if item.Err == nil && u.New != "" && refs.Get(u.Name).ID == "" && !created[u.Name] {
				groups[i], created[u.Name] = append(groups[i], u), true
			}
		}
	}
	branches := map[string]bool{}
	for i, err := range s.repo.UpdateGroups(ctx, "undo", groups) {
		if items[i].Err = cmp.Or(items[i].Err, err); items[i].Err == nil && items[i].Branch != "" {
			branches[items[i].Branch] = true
		}
	}
	sections, err := os.ReadFile(filepath.Join(s.runDir(record.ID), configFile))
	if err = files.IgnoreMissing(err); err == nil {
		err = s.repo.RestoreBranchSections(ctx, sections, branches)
	}
	inParallel(len(items), func(i int) {
		if item := &items[i]; item.Err == nil {
			item.Err = errors.Join(err, s.restoreSession(ctx, record.ID, item, manifests[i]))
		}
	})
}

// checkRestorable refuses an item whose name or place something else has taken.
func (s *Sweeper) checkRestorable(run string, item ledger.Item, refs git.Refs, worktrees []git.Worktree) (*manifest, error) {
	if now := refs.Get(git.Heads + item.Branch).ID; now != "" && now != item.Tip {
		return nil, errNameTaken(item)
	}
	if item.Session == "" {
		return nil, nil
	}
	b := s.bin(run, item.Session)
	m, err := b.read()
	if m == nil {
		return nil, err
	}
	for _, tree := range worktrees {
		if tree.Branch == item.Branch && item.Branch != "" && tree.Session != item.Session {
			return nil, fmt.Errorf("its branch is checked out in %s now; switch that to another, and undo again", tree.Path)
		}
	}
	return m, b.checkPlace(s.repo, m)
}

func errNameTaken(item ledger.Item) error {
	return fmt.Errorf("a different branch has that name now; rename it and undo again, or use `git branch NAME %s`", git.Short(item.Tip))
}

func (s *Sweeper) restoreSession(ctx context.Context, run string, item *RestoredItem, m *manifest) error {
	if item.Session == "" {
		return nil
	}
	b, local := s.bin(run, item.Session), s.Ledger.LocalDir(item.Session)
	if err := os.MkdirAll(filepath.Dir(local), 0o777); err != nil {
		return err
	}
	if _, err := merge(b.local(), local); err != nil || m == nil {
		return err
	}
	item.Worktree = string(m.Path)
	var err error
	item.Absent, err = b.restore(ctx, s.repo, m)
	return err
}
