package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session/update"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// checkLocks finds what a killed git left on our own refs. No write holds a lock for a minute.
func (e *exam) checkLocks() {
	check := func(path string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(path, ".lock") {
			return nil
		}
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
			e.mendable("ledger", path+" is a stale lock", func() error { return os.Remove(path) })
		}
		return nil
	}
	for _, namespace := range []string{"refs/shepherd", "refs/notes/shepherd"} {
		_ = filepath.WalkDir(filepath.Join(e.repo.CommonDir, namespace), check) // check returns no error
	}
}

// checkRecords looks at the sweeps, the trash and the sessions. To fix them it takes the sweep's lock.
func (e *exam) checkRecords(ctx context.Context) {
	e.checkInterruptedRuns(ctx)
	e.checkLeftovers(ctx)
	check := func() error {
		return errors.Join(e.checkUpdates(ctx), e.checkLedger(ctx))
	}
	var err error
	if e.fix {
		err = e.manager.Sweeper.Exclusively(ctx, check)
	} else {
		err = check()
	}
	if err != nil {
		e.problem("ledger", err.Error(), "")
	}
}

func (e *exam) checkUpdates(ctx context.Context) error {
	worktrees, err := e.repo.Worktrees(ctx)
	for _, tree := range worktrees {
		if update.CutShort(tree) {
			e.mendable("update", "the update of "+tree.Path+" is under way, or was cut short", func() error {
				return update.Recover(ctx, e.manager, tree)
			})
		}
	}
	return err
}

func (e *exam) checkLedger(ctx context.Context) error {
	entries, err := e.manager.Sweeper.Entries(ctx)
	if err != nil {
		return err
	}
	runs, err := e.manager.Ledger.Runs(ctx, "")
	if err != nil {
		return err
	}
	sessions := slices.DeleteFunc(entries, func(entry sweep.Entry) bool { return entry.Session == nil })
	before := len(e.findings)
	for _, run := range runs {
		if run.Err != nil {
			e.problem("ledger", run.Err.Error(), "upgrade git-shepherd; the commits that it keeps are safe meanwhile")
		}
	}
	for _, entry := range sessions {
		e.checkSession(ctx, entry)
	}
	e.checkStrayRecords(sessions)
	if len(e.findings) == before {
		e.ok("ledger", display.Count(len(sessions), "session")+", "+display.Count(len(runs), "trash record"))
	}
	return nil
}

func (e *exam) checkSession(ctx context.Context, entry sweep.Entry) {
	s := entry.Session
	if s.Err != nil {
		e.problem("ledger", s.Err.Error(), "upgrade git-shepherd, or see `git shepherd why "+display.Quote(s.ID)+"`")
		return
	}
	if s.Foreign {
		return
	}
	local, err := e.manager.Ledger.Local(s.ID)
	switch {
	case err != nil:
		e.problem("sessions", err.Error(), "upgrade git-shepherd, or remove that file")
	case startWasCutShort(local):
		e.mendable("sessions", "the start of "+s.ID+" was cut short", func() error {
			return e.manager.FinishStart(ctx, entry, local)
		})
	case local.Starting == nil && e.manager.FolderIsMissing(entry):
		e.checkMissingFolder(ctx, entry)
	}
}

func startWasCutShort(local ledger.Local) bool {
	return local.Starting != nil && proc.Identity(*local.Starting).State() != proc.Running
}

// checkStrayRecords finds what a start wrote before it was cut short of its lease.
func (e *exam) checkStrayRecords(sessions []sweep.Entry) {
	dirs, _ := os.ReadDir(e.repo.StateDir("local"))
	for _, dir := range dirs {
		id := dir.Name()
		local, err := e.manager.Ledger.Local(id)
		leased := slices.ContainsFunc(sessions, func(entry sweep.Entry) bool { return entry.Session.ID == id })
		if leased || err != nil || !startWasCutShort(local) {
			continue
		}
		e.mendable("sessions", "a start was cut short before "+id+" had a lease", func() error {
			// Remove takes only an empty folder, so no work can go with it.
			if err := files.IgnoreMissing(os.Remove(local.Worktree)); err != nil {
				return err
			}
			return os.RemoveAll(e.manager.Ledger.LocalDir(id))
		})
	}
}
