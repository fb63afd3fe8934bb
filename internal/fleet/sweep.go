package fleet

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// The holds that this package adds to a sweep.
const (
	CodeStopped    sweep.Code = "stopped"
	CodeUsageLimit sweep.Code = "usage-limit"
	CodeReady      sweep.Code = "ready"
	CodePlanning   sweep.Code = "planning"
)

// CodePaneInUse is why an archive leaves a session whose pane it must not close.
const CodePaneInUse sweep.Code = "pane-in-use"

// Unlanded reports that a judged session has no work that reached its base.
func Unlanded(e sweep.Entry) bool { return e.Empty || !e.Landed.Verdict.Proved() }

// Attach adds the agents' rules to a repository's sweep. Planning never calls herdr.
func Attach(m *session.Manager) {
	f, sweeper := &Fleet{Manager: m}, m.Sweeper
	holds, beforeRemove, chores := sweeper.Holds, sweeper.BeforeRemove, sweeper.Chores
	sweeper.Policy.Disposable = append(sweeper.Policy.Disposable, uploadsFolder)
	m.Provision.MoreEnv = f.tempEnv
	sweeper.Idle = (&shells{fleet: f}).idle
	sweeper.Holds = func(e sweep.Entry) []sweep.Hold {
		if holds == nil {
			return f.holds(e)
		}
		return append(holds(e), f.holds(e)...)
	}
	sweeper.BeforeRemove = func(ctx context.Context, e sweep.Entry) error {
		if err := f.vacate(ctx, e); err != nil || beforeRemove == nil {
			return err
		}
		return beforeRemove(ctx, e)
	}
	sweeper.Chores = func(ctx context.Context) error {
		if chores == nil {
			return f.Tidy(ctx)
		}
		return errors.Join(f.Tidy(ctx), chores(ctx))
	}
}

func (f *Fleet) holds(e sweep.Entry) []sweep.Hold {
	if e.Session == nil {
		return nil
	}
	s := f.Seat(e)
	if s.Err != nil {
		return []sweep.Hold{{Code: sweep.CodeUnreadable, Detail: s.Err.Error(), Remedy: "mend or remove that file"}}
	}
	if !Unlanded(e) {
		return nil
	}
	var holds []sweep.Hold
	add := func(applies bool, code sweep.Code, detail, remedy string) {
		if applies {
			holds = append(holds, sweep.Hold{Code: code, Detail: detail, Remedy: remedy + ", or `git shepherd archive " + s.ID() + "`"})
		}
	}
	flags := s.Session.Flags
	add(flags.Stopped, CodeStopped, "`down` stopped its agent", "`git shepherd up`")
	add(flags.Limited || s.limitInTranscript(context.Background()) != "", CodeUsageLimit, "a usage limit halted its agent", "`git shepherd retry`")
	add(flags.Ready, CodeReady, "it is ready to merge", "merge it")
	add(flags.Plan.Phase == ledger.Planning, CodePlanning, "it is planning", "`git shepherd plan show "+s.ID()+"`")
	return holds
}

// vacate closes the pane of a session that is about to go, if only its shell is left.
func (f *Fleet) vacate(ctx context.Context, e sweep.Entry) error {
	if e.Session == nil {
		return nil
	}
	s := f.Seat(e)
	if s.Agent == nil {
		return s.Err
	}
	if s.HasPane() && s.Agent.Pane.vacant() {
		var err error
		if s.fleet, err = New(ctx, f.Manager); err != nil {
			return err
		}
		// The seat's lock is not taken: its holder may be waiting for the sweep's.
		if err := s.closePane(ctx); err != nil {
			return errors.Join(err, errors.New("close it yourself, and try again"))
		}
	}
	return s.removeFiles()
}

// shells knows the shells of our panes. One that it does not know yet keeps its session live.
type shells struct {
	fleet *Fleet
	mu    sync.Mutex
	read  time.Time
	panes map[int]*Pane
}

func (s *shells) idle(pid int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.read) > time.Second {
		s.panes = map[int]*Pane{}
		for _, dir := range localDirs(s.fleet.Repo) {
			if record, _ := ReadRecord(dir); record != nil && record.Pane != nil && record.Pane.shellRuns() {
				s.panes[record.Pane.Shell.PID] = record.Pane
			}
		}
		s.read = time.Now()
	}
	return s.panes[pid] != nil && s.panes[pid].isShell()
}
