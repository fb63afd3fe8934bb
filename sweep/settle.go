package sweep

import (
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

// Files in a run's folder.
const (
	runningFile = "running" // the run has not been settled
	untidyFile  = "untidy"  // it is settled, but its branches' config is still to be removed
	configFile  = "config"  // its branches' sections of the repository's config
)

// Interrupted lists the runs that were cut short, or are under way. The next
// command that changes something finishes them or rolls them back.
func (s *Sweeper) Interrupted() []string { return s.runsWith(runningFile) }

func (s *Sweeper) runsWith(file string) []string {
	dirs, _ := os.ReadDir(s.runDir(""))
	var ids []string
	for _, dir := range dirs {
		if _, err := os.Stat(filepath.Join(s.runDir(dir.Name()), file)); err == nil {
			ids = append(ids, dir.Name())
		}
	}
	return ids
}

// settleInterrupted returns the runs that turned out to have removed nothing.
func (s *Sweeper) settleInterrupted(ctx context.Context) (rolledBack []string, err error) {
	ids := s.Interrupted()
	if len(ids) == 0 {
		return nil, nil
	}
	runs, err := s.Ledger.Runs(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		record := ledger.Run{ID: id}
		if i := slices.IndexFunc(runs, func(run ledger.Run) bool { return run.ID == id }); i >= 0 {
			record = runs[i]
		}
		err := record.Err
		settled := false
		if err == nil {
			settled, err = s.settle(ctx, id, &record, nil)
		}
		if !settled {
			return nil, fmt.Errorf("the run %s was cut short, and cannot be settled: %w; mend that, and try again", id, err)
		}
		if len(record.Items) == 0 {
			rolledBack = append(rolledBack, id)
		}
	}
	return rolledBack, nil
}

// settle ends a run from what is on disk, so it serves after a crash too. An item
// whose refs went is finished. Any other is put back, and leaves the record if
// it is as it was, or is among those that this process saw fail.
func (s *Sweeper) settle(ctx context.Context, id string, record *ledger.Run, failed []ledger.Item) (settled bool, err error) {
	dir := s.runDir(id)
	refs, err := s.repo.Refs(ctx, git.Heads, ledger.LeaseRef(""))
	if err != nil {
		return false, err
	}
	sawFail := map[[2]string]bool{}
	for _, item := range failed {
		sawFail[[2]string{item.Session, item.Branch}] = true
	}
	goneSessions, goneBranches := map[string]bool{}, map[string]bool{}
	before := len(record.Items)
	record.Items = slices.DeleteFunc(slices.Clone(record.Items), func(item ledger.Item) bool {
		tip := refs.Get(git.Heads + item.Branch).ID
		leaseGone := item.Session != "" && refs.Get(ledger.LeaseRef(item.Session)).ID == ""
		branchGone := item.Branch != "" && tip == ""
		if record.Commit != "" {
			goneSessions[item.Session], goneBranches[item.Branch] = leaseGone, branchGone
		}
		untouched := tip == item.Tip || sawFail[[2]string{item.Session, item.Branch}]
		return record.Commit == "" || !leaseGone && !branchGone && untouched
	})
	blocking, chores := s.settleBins(ctx, id, goneSessions)
	if blocking != nil {
		return false, blocking
	}
	if len(record.Items) < before {
		if err := s.Ledger.SaveRun(ctx, record); err != nil {
			return false, err
		}
	}
	// Leftover config does no harm, so it must not block later commands.
	if configErr := s.repo.RemoveBranchSections(ctx, goneBranches); configErr != nil {
		chores, err = errors.Join(chores, configErr), os.Rename(filepath.Join(dir, runningFile), filepath.Join(dir, untidyFile))
	} else {
		err = os.Remove(filepath.Join(dir, runningFile))
	}
	if len(record.Items) == 0 {
		_ = os.Remove(filepath.Join(dir, configFile))
		_ = os.Remove(dir) // it stays if a file could not be put back
	}
	return err == nil || os.IsNotExist(err), errors.Join(chores, files.IgnoreMissing(err))
}

// tidyConfig tries again to remove the config of reaped branches. If it fails, so will the next command try.
func (s *Sweeper) tidyConfig(ctx context.Context) {
	ids := s.runsWith(untidyFile)
	if len(ids) == 0 {
		return
	}
	runs, runsErr := s.Ledger.Runs(ctx, "")
	refs, err := s.repo.Refs(ctx, git.Heads)
	gone := map[string]bool{}
	for _, run := range runs {
		for _, item := range run.Items {
			gone[item.Branch] = gone[item.Branch] || slices.Contains(ids, run.ID) && refs.Get(git.Heads+item.Branch).ID == ""
		}
	}
	if runsErr == nil && err == nil && s.repo.RemoveBranchSections(ctx, gone) == nil {
		for _, id := range ids {
			_ = os.Remove(filepath.Join(s.runDir(id), untidyFile))
		}
	}
}

// settleBins separates the errors that leave a worktree in pieces from those that only leave litter.
func (s *Sweeper) settleBins(ctx context.Context, run string, gone map[string]bool) (blocking, chores error) {
	var sessions []string
	entries, _ := os.ReadDir(s.runDir(run))
	for _, entry := range entries {
		if ledger.ValidID(entry.Name()) && !gone[entry.Name()] {
			sessions = append(sessions, entry.Name())
		}
	}
	for id, isGone := range gone {
		if isGone {
			sessions = append(sessions, id)
		}
	}
	blocks, litter := make([]error, len(sessions)), make([]error, len(sessions))
	inParallel(len(sessions), func(i int) { blocks[i], litter[i] = s.settleBin(ctx, run, sessions[i], gone[sessions[i]]) })
	return errors.Join(blocks...), errors.Join(litter...)
}

func (s *Sweeper) settleBin(ctx context.Context, run, session string, gone bool) (blocking, chore error) {
	b := s.bin(run, session)
	m, err := b.read()
	if err != nil {
		return err, nil
	}
	// Its git folder moves last, so without that in the bin, files may be unsaved.
	if m != nil && (!gone || !files.Exists(b.admin())) {
		err := b.putBack(ctx, s.repo, m)
		if _, partly := errors.AsType[*leftBehind](err); err != nil && !partly {
			return err, nil
		}
		if chore, m = errors.Join(err, os.Remove(b.manifest())), nil; !gone {
			_ = os.Remove(string(b)) // it stays if a file could not be put back
		}
	}
	if !gone {
		return nil, chore
	}
	if m != nil {
		chore = removeAll(string(m.Aside))
	}
	if err := os.MkdirAll(string(b), 0o700); err != nil {
		return nil, errors.Join(chore, err)
	}
	_, err = merge(s.Ledger.LocalDir(session), b.local())
	return nil, errors.Join(chore, err)
}
