package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	// Absent lists the large included files that did not come back, since the
	// main checkout no longer has their content.
	Absent []string
	// Unchecked lists the included files that came back as the main checkout has
	// them now. The release that removed them did not record their content.
	Unchecked []string
	Err       error
}

// ErrNothingToUndo is returned when the trash has nothing that fits.
var ErrNothingToUndo = errors.New("nothing to undo")

// Undo brings back a run's branches, their config, leases, worktrees and files,
// and overwrites nothing. An empty run means the latest. Only, unless it is
// empty, picks one item by its session's ID or name, or its branch. Such a name
// may also stand in place of run, and then means the latest item that has it.
func (s *Sweeper) Undo(ctx context.Context, run, only string) (result Restoration, err error) {
	err = s.locked(ctx, func(earlier recovery) error {
		if run == "" && only == "" {
			// The latest run is the one that was cut short.
			if err := earlier.failures(); err != nil {
				return err
			}
			if n := len(earlier.rolledBack); n > 0 {
				run = earlier.rolledBack[n-1]
			}
		}
		if slices.Contains(earlier.rolledBack, run) {
			result = Restoration{Run: run, RolledBack: true}
			return nil
		}
		if err := earlier.unfinished[run]; err != nil {
			return err
		}
		runs, err := s.Ledger.Runs(ctx, "")
		if err != nil {
			return err
		}
		finished := filter(runs, func(run ledger.Run) bool { return earlier.unfinished[run.ID] == nil })
		result, err = s.undoFrom(ctx, finished, run, only, s.restoreHere)
		return err
	})
	return result, err
}

// restorer brings items of a run back, and sets the Err of each that stays in the trash.
type restorer func(ctx context.Context, run ledger.Run, items []RestoredItem)

// undoFrom marks the chosen items before and after restore, so that an undo
// that is cut short can be repeated, and no sweep takes its work away meanwhile.
func (s *Sweeper) undoFrom(ctx context.Context, runs []ledger.Run, id, only string, restore restorer) (
	Restoration, error,
) {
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

// chooseItems returns the latest run that fits, and the places of its items that do.
func chooseItems(runs []ledger.Run, id, only string) (ledger.Run, []int, error) {
	isRun := slices.ContainsFunc(runs, func(run ledger.Run) bool { return run.ID == id })
	if !isRun && only == "" && !ledger.ValidRunID(id) {
		only = id
		id = ""
	}
	for _, run := range slices.Backward(runs) {
		if id != "" && run.ID != id {
			continue
		}
		if run.Err != nil && id != "" {
			return run, nil, fmt.Errorf("%w; `git log --all` still has its commits", run.Err)
		}
		var chosen []int
		for i, item := range run.Items {
			if item.Undo != ledger.Restored && (only == "" || item.Named(only)) {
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
