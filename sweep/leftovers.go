package sweep

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Leftover is a folder that a sweep has left on disk, and that undo has no use for.
type Leftover struct {
	Path string
	// Spent reports that the sweep meant to delete it, and could not. Any other
	// leftover has files that could not be put back, and a person should look at them.
	Spent bool
}

// Leftovers lists what sweeps have left on disk. A Reap that is not Unattended tries again to delete what is Spent.
func (s *Sweeper) Leftovers(ctx context.Context) ([]Leftover, error) {
	runs, err := s.Ledger.Runs(ctx, "")
	if err != nil {
		return nil, err
	}
	worktrees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	var leftovers []Leftover
	add := func(path string, spent bool) {
		if !slices.ContainsFunc(leftovers, func(l Leftover) bool { return l.Path == path }) {
			leftovers = append(leftovers, Leftover{Path: path, Spent: spent})
		}
	}
	for b, state := range s.finishedBins(runs) {
		aside := s.asideOf(b)
		if aside != "" && state != binUnlisted {
			add(aside, true)
		}
		onlyNamesAside := aside != "" && len(files.PathsIn(string(b))) == 1
		if state != binInTrash && !onlyNamesAside {
			add(string(b), state == binExpired)
		}
	}
	// A folder that no manifest names any more can still be known by its name.
	parents := map[string]bool{s.repo.Root + ".worktrees": true}
	for _, tree := range worktrees {
		parents[filepath.Dir(tree.Path)] = true
	}
	unfinished := s.Interrupted()
	for parent := range parents {
		for _, path := range files.PathsIn(parent) {
			name, isAside := strings.CutPrefix(filepath.Base(path), asidePrefix)
			inUse := slices.ContainsFunc(unfinished, func(run string) bool { return strings.HasPrefix(name, run) })
			if isAside && !inUse {
				add(path, false)
			}
		}
	}
	slices.SortFunc(leftovers, func(a, b Leftover) int { return strings.Compare(a.Path, b.Path) })
	return leftovers, nil
}

type binState int

const (
	// binInTrash belongs to an item that no undo has touched.
	binInTrash binState = iota
	// binExpired is only left to delete.
	binExpired
	// binUnlisted is in no record. It has files that could not be put back.
	binUnlisted
)

// finishedBins returns the bins of finished runs. It leaves out those that an undo has touched.
func (s *Sweeper) finishedBins(runs []ledger.Run) map[bin]binState {
	skipped := s.Interrupted()
	undone := map[bin]bool{}
	for _, run := range runs {
		if run.Err != nil {
			skipped = append(skipped, run.ID)
		}
		for _, item := range run.Items {
			undone[s.bin(run.ID, item.Session)] = item.Undo != ""
		}
	}
	bins := map[bin]binState{}
	for _, dir := range files.PathsIn(s.runDir("")) {
		if slices.Contains(skipped, filepath.Base(dir)) {
			continue
		}
		for _, path := range files.PathsIn(dir) {
			touched, listed := undone[bin(path)]
			switch {
			case strings.HasSuffix(path, expiredSuffix):
				bins[bin(path)] = binExpired
			case !ledger.ValidID(filepath.Base(path)), touched:
				continue
			case listed:
				bins[bin(path)] = binInTrash
			default:
				bins[bin(path)] = binUnlisted
			}
		}
	}
	return bins
}

// asideOf returns the folder that a bin's worktree was moved to, if it is still there.
func (s *Sweeper) asideOf(b bin) string {
	m, _ := s.readManifest(b) // a manifest that cannot be read names no folder
	if m == nil || !strings.HasPrefix(filepath.Base(string(m.Aside)), asidePrefix) || !files.Exists(string(m.Aside)) {
		return ""
	}
	return string(m.Aside)
}

// deleteAside deletes what is left of the worktree of a bin in a finished run.
func (s *Sweeper) deleteAside(b bin) error {
	if aside := s.asideOf(b); aside != "" {
		return removeAll(aside)
	}
	return nil
}

// retryLeftovers says nothing of what still cannot be deleted: that was said once, and doctor names it.
// Runs are those from before this sweep.
func (s *Sweeper) retryLeftovers(runs []ledger.Run) {
	for b, state := range s.finishedBins(runs) {
		switch state {
		case binInTrash:
			if files.Exists(b.admin()) { // so everything else was saved
				_ = s.deleteAside(b)
			}
		case binExpired:
			_ = s.deleteBin(b)
			if !slices.ContainsFunc(runs, func(run ledger.Run) bool { return run.ID == b.run() }) {
				_ = s.deleteRunDir(b.run())
			}
		case binUnlisted:
			// Only a person may delete it.
		}
	}
}
