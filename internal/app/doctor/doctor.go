// Package doctor finds what is wrong with a repository's set-up, and mends what is safe to mend.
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
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Status is how a check came out.
type Status string

// Only a Problem needs action.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
	Fixed   Status = "fixed"
)

// Finding is the outcome of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

const fixIt = "`git shepherd doctor --fix`"

type exam struct {
	*session.Manager
	fix      bool
	findings []Finding
}

// Examine runs every check. With fix it mends what it can without risk to any work.
func Examine(ctx context.Context, m *session.Manager, fix bool) ([]Finding, error) {
	e := &exam{Manager: m, fix: fix}
	version, err := git.Version(ctx)
	if err != nil {
		return nil, err
	}
	e.add("git", OK, "version "+version, "")
	e.base(ctx)
	e.hooks(ctx)
	e.staleLocks()
	interrupted := m.Sweeper.Interrupted()
	check := func() error {
		for _, run := range interrupted {
			e.mendable("sweep", "the run "+run+" is under way, or was cut short", func() error { return nil }) // taking the lock has settled it
		}
		return e.ledger(ctx)
	}
	if fix {
		err = m.Sweeper.Exclusively(ctx, check)
	} else {
		err = check()
	}
	if err != nil {
		e.add("ledger", Problem, err.Error(), "")
	}
	return e.findings, context.Cause(ctx)
}

func (e *exam) add(check string, status Status, detail, remedy string) {
	e.findings = append(e.findings, Finding{check, status, detail, remedy})
}

func (e *exam) mendable(check, detail string, mend func() error) {
	if !e.fix {
		e.add(check, Problem, detail, fixIt)
	} else if err := mend(); err != nil {
		e.add(check, Problem, detail, "it could not be mended: "+err.Error())
	} else {
		e.add(check, Fixed, detail, "")
	}
}

func (e *exam) base(ctx context.Context) {
	config, _, base, err := e.Repo.Survey(ctx, "")
	if err != nil {
		e.add("base", Problem, err.Error(), "")
	} else {
		e.add("base", OK, base.Name(), "")
	}
	if shallow, _ := e.Repo.Shallow(); len(shallow) > 0 {
		e.add("history", Note, "this clone is shallow, so older branches cannot be judged", "`git fetch --unshallow`")
	}
	if config == nil {
		return
	}
	if _, err := hooks.PostMergeMode(config); err != nil {
		e.add("settings", Problem, err.Error(), "")
	}
	if _, err := config.SyncRemote(); err != nil {
		e.add("settings", Problem, err.Error(), "")
	}
}

func (e *exam) hooks(ctx context.Context) {
	list, err := hooks.Status(ctx, e.Repo)
	if err != nil {
		e.add("hooks", Problem, err.Error(), "")
	}
	for _, hook := range list {
		switch {
		case !hook.Installed:
			e.add("hooks", Note, hook.Name+" is not installed", "`git shepherd hooks install`")
		case session.CheckCommand([]string{"git-shepherd"}) != nil:
			e.add("hooks", Problem, hook.Name+" is installed, but does nothing: git-shepherd is not on PATH", "add its folder to PATH")
		default:
			e.add("hooks", OK, hook.Name+" is installed", "")
		}
	}
}

// staleLocks finds what a killed git left on our own refs. No write holds a lock for a minute.
func (e *exam) staleLocks() {
	for _, namespace := range []string{"refs/shepherd", "refs/notes/shepherd"} {
		_ = filepath.WalkDir(filepath.Join(e.Repo.CommonDir, namespace), func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(path); err == nil && strings.HasSuffix(path, ".lock") && time.Since(info.ModTime()) > time.Minute {
				e.mendable("ledger", path+" is a stale lock", func() error { return os.Remove(path) })
			}
			return nil
		})
	}
}

func (e *exam) ledger(ctx context.Context) error {
	entries, err := e.Sweeper.Entries(ctx)
	if err != nil {
		return err
	}
	runs, err := e.Ledger.Runs(ctx, "")
	if err != nil {
		return err
	}
	sessions := slices.DeleteFunc(entries, func(entry sweep.Entry) bool { return entry.Session == nil })
	before := len(e.findings)
	for _, run := range runs {
		if run.Err != nil {
			e.add("ledger", Problem, run.Err.Error(), "upgrade git-shepherd; the commits that it keeps are safe meanwhile")
		}
	}
	for _, entry := range sessions {
		e.session(ctx, entry)
	}
	e.strayRecords(sessions)
	if len(e.findings) == before {
		e.add("ledger", OK, display.Count(len(sessions), "session")+", "+display.Count(len(runs), "trash record"), "")
	}
	return nil
}

func (e *exam) session(ctx context.Context, entry sweep.Entry) {
	s := entry.Session
	if s.Err != nil {
		e.add("ledger", Problem, s.Err.Error(), "upgrade git-shepherd, or see `git shepherd why "+display.Quote(s.ID)+"`")
	}
	if s.Err != nil || s.Foreign {
		return
	}
	switch local, err := e.Ledger.Local(s.ID); {
	case err != nil:
		e.add("sessions", Problem, err.Error(), "upgrade git-shepherd, or remove that file")
	case local.Starting != nil && proc.Identity(*local.Starting).State() != proc.Running:
		e.mendable("sessions", "the start of "+s.ID+" was cut short", func() error { return e.FinishStart(ctx, entry, local) })
	case local.Starting == nil && local.Worktree != "" && (entry.Worktree == "" || !files.Exists(entry.Worktree)):
		e.add("sessions", Note, "the worktree of "+s.ID+" is missing", "nothing: a sweep removes the session once its commits are safe")
	}
}

// strayRecords finds what a start wrote before it was cut short of its lease.
func (e *exam) strayRecords(sessions []sweep.Entry) {
	dirs, _ := os.ReadDir(e.Repo.StateDir("local"))
	for _, dir := range dirs {
		id := dir.Name()
		local, err := e.Ledger.Local(id)
		leased := slices.ContainsFunc(sessions, func(entry sweep.Entry) bool { return entry.Session.ID == id })
		if leased || err != nil || local.Starting == nil || proc.Identity(*local.Starting).State() == proc.Running {
			continue
		}
		e.mendable("sessions", "a start was cut short before "+id+" had a lease", func() error {
			// Remove takes only an empty folder, so no work can go with it.
			if err := os.Remove(local.Worktree); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return os.RemoveAll(e.Ledger.LocalDir(id))
		})
	}
}
