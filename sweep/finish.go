package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Interrupted lists the runs that were cut short, or are under way. The next
// command that changes something finishes them or rolls them back.
func (s *Sweeper) Interrupted() []string { return s.runsWith(runningFile) }

// FinishInterrupted does that now. Its error names each run that it could not
// finish. Such a run keeps its own sessions from being swept, and blocks nothing else.
func (s *Sweeper) FinishInterrupted(ctx context.Context) error {
	return s.locked(ctx, recovery.failures)
}

func (s *Sweeper) runsWith(file string) []string {
	var ids []string
	for _, dir := range files.PathsIn(s.runDir("")) {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			ids = append(ids, filepath.Base(dir))
		}
	}
	return ids
}

// recovery is what became of the runs that had been cut short.
type recovery struct {
	// rolledBack lists the runs that turned out to have removed nothing.
	rolledBack []string
	// unfinished says, by run, why a run is still cut short.
	unfinished map[string]error
}

func (r recovery) failures() error {
	var errs []error
	for _, run := range slices.Sorted(maps.Keys(r.unfinished)) {
		errs = append(errs, r.unfinished[run])
	}
	return errors.Join(errs...)
}

func (s *Sweeper) finishInterrupted(ctx context.Context) (recovery, error) {
	ids := s.Interrupted()
	//safety:true a cut-short run is settled
	if len(ids) == 0 {
		return recovery{}, nil
	}
	runs, err := s.Ledger.Runs(ctx, "")
	if err != nil {
		return recovery{}, err
	}
	recovered := recovery{unfinished: map[string]error{}}
	for _, id := range ids {
		record := ledger.Run{ID: id} // it may have been cut short before its record was written
		if i := slices.IndexFunc(runs, func(run ledger.Run) bool { return run.ID == id }); i >= 0 {
			record = runs[i]
		}
		err := record.Err
		if err == nil {
			_, err = s.finish(ctx, &record, nil) // Leftovers names any litter
		}
		switch {
		case err != nil:
			recovered.unfinished[id] = fmt.Errorf(
				"the run %s was cut short, and cannot be finished: %w; mend that, and try again", id, err)
		case len(record.Items) == 0:
			recovered.rolledBack = append(recovered.rolledBack, id)
		}
	}
	return recovered, context.Cause(ctx)
}

// finish ends a run from what is on disk, so it serves after a crash too. An item
// whose refs went is deleted for good. Any other is put back.
//
// After an error the run is still marked as running. Litter is a failure that left
// no worktree in pieces, such as a folder that could not be deleted.
func (s *Sweeper) finish(ctx context.Context, record *ledger.Run, failed map[itemKey]bool) (litter, err error) {
	refs, err := s.repo.Refs(ctx, git.Heads, ledger.LeaseRef(""))
	if err != nil {
		return nil, err
	}
	if record.Commit == "" {
		record.Items = nil // nothing is touched before the record is written
	}
	goneSessions := map[string]bool{}
	goneBranches := map[string]bool{}
	var inTrash []ledger.Item
	for _, item := range record.Items {
		tip := refs.Get(git.Heads + item.Branch).ID
		leaseGone := item.Session != "" && refs.Get(ledger.LeaseRef(item.Session)).ID == ""
		branchGone := item.Branch != "" && tip == ""
		// After a crash, a branch at another commit may have been deleted and made anew.
		maybeReplaced := tip != item.Tip && !failed[keyOf(item)]
		if leaseGone || branchGone || maybeReplaced {
			inTrash = append(inTrash, item)
		}
		if leaseGone {
			goneSessions[item.Session] = true
		}
		if branchGone {
			goneBranches[item.Branch] = true
		}
	}

	litter, err = s.finishBins(ctx, record.ID, goneSessions)
	if err != nil {
		return litter, err
	}
	if len(inTrash) < len(record.Items) {
		record.Items = inTrash
		if err := s.Ledger.SaveRun(ctx, record); err != nil {
			return litter, err
		}
	}
	// Leftover config does no harm, so tidyConfig may remove it later.
	configErr := s.repo.RemoveBranchSections(ctx, goneBranches)
	return errors.Join(litter, configErr), s.markFinished(*record, configErr == nil)
}

func (s *Sweeper) markFinished(record ledger.Run, tidy bool) error {
	dir := s.runDir(record.ID)
	running := filepath.Join(dir, runningFile)
	if !tidy {
		return files.IgnoreMissing(os.Rename(running, filepath.Join(dir, untidyFile)))
	}
	if len(record.Items) == 0 {
		// Leftovers names whatever these leave, such as a file that could not be put back.
		_ = os.RemoveAll(s.keptLFS(record.ID))
		_ = os.Remove(filepath.Join(dir, configFile))
		defer os.Remove(dir)
	}
	return files.IgnoreMissing(os.Remove(running))
}

// finishBins finishes the bin of each session of a run. Gone has those whose leases went.
func (s *Sweeper) finishBins(ctx context.Context, run string, gone map[string]bool) (litter, err error) {
	sessions := slices.Collect(maps.Keys(gone))
	for _, dir := range files.PathsIn(s.runDir(run)) {
		if id := filepath.Base(dir); ledger.ValidID(id) && !gone[id] {
			sessions = append(sessions, id)
		}
	}
	litters := make([]error, len(sessions))
	errs := make([]error, len(sessions))
	inParallel(len(sessions), func(i int) {
		litters[i], errs[i] = s.finishBin(ctx, run, sessions[i], gone[sessions[i]])
	})
	return errors.Join(litters...), errors.Join(errs...)
}

func (s *Sweeper) finishBin(ctx context.Context, run, session string, leaseGone bool) (litter, err error) {
	b := s.bin(run, session)
	m, err := s.readManifest(b)
	switch {
	case err != nil:
		return nil, err
	case m == nil:
		// No worktree was touched.
	case leaseGone && files.Exists(b.admin()):
		// This is the one place where a worktree's files are deleted.
		litter = removeAll(string(m.Aside))
	default:
		litter, err = s.rollBack(ctx, b, m)
		if err != nil {
			return nil, err
		}
	}

	if !leaseGone {
		_ = os.Remove(string(b)) // it stays if a file could not be put back
		return litter, nil
	}
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return errors.Join(litter, err), nil
	}
	_, err = merge(s.Ledger.LocalDir(session), b.local())
	return errors.Join(litter, err), nil
}

// rollBack puts a worktree back that is not to go after all, and empties its bin.
func (s *Sweeper) rollBack(ctx context.Context, b bin, m *manifest) (litter, err error) {
	left, err := s.putBack(ctx, b, m)
	if err != nil {
		return nil, err
	}
	return errors.Join(errInTheWay(left), os.RemoveAll(b.copies()), os.Remove(b.manifest())), nil
}

// tidyConfig tries again to remove the config of reaped branches. If it fails, so will the next command try.
func (s *Sweeper) tidyConfig(ctx context.Context) {
	ids := s.runsWith(untidyFile)
	if len(ids) == 0 {
		return
	}
	runs, runsErr := s.Ledger.Runs(ctx, "")
	refs, refsErr := s.repo.Refs(ctx, git.Heads)
	if runsErr != nil || refsErr != nil {
		return
	}
	gone := map[string]bool{}
	for _, run := range filter(runs, func(run ledger.Run) bool { return slices.Contains(ids, run.ID) }) {
		for _, item := range run.Items {
			gone[item.Branch] = refs.Get(git.Heads+item.Branch).ID == ""
		}
	}
	if err := s.repo.RemoveBranchSections(ctx, gone); err != nil {
		return
	}
	for _, id := range ids {
		_ = os.Remove(filepath.Join(s.runDir(id), untidyFile))
	}
}
