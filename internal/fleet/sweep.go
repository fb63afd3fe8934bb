package fleet

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These holds are the sweep's own.
const (
	CodeStopped    = sweep.CodeStopped
	CodeUsageLimit = sweep.CodeUsageLimit
	CodeReady      = sweep.CodeReady
	CodePlanning   = sweep.CodePlanning
	CodePaneInUse  = sweep.CodePaneInUse
)

// Unlanded reports that a judged session has no work that reached its base.
func Unlanded(e sweep.Entry) bool { return e.Unlanded() }

// Attach adds the agents' rule to a repository's sweep.
func Attach(m *session.Manager) {
	f := &Fleet{Manager: m}
	m.Provision.MoreEnv = f.tempEnv
	m.Sweeper.Policy.Disposable = append(m.Sweeper.Policy.Disposable, uploadsFolder)
	m.Sweeper.Rules = append(m.Sweeper.Rules, sweepRule{fleet: f})
}

// sweepRule is what a sweep must know of agents and their panes. Planning never asks a pane.
type sweepRule struct {
	sweep.BaseRule
	fleet *Fleet
}

// Holds keeps a session whose agent's record cannot be read, or whose transcript
// shows a usage limit that the lease does not show yet.
func (r sweepRule) Holds(ctx context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	holds := make([][]sweep.Hold, len(entries))
	for i, entry := range entries {
		if entry.Session == nil {
			continue
		}
		s := r.fleet.Seat(entry)
		switch {
		case s.Err != nil:
			holds[i] = []sweep.Hold{{Code: sweep.CodeUnreadable, Detail: s.Err.Error(), Remedy: "mend or remove that file"}}
		case entry.Unlanded() && !entry.Session.Flags.Limited && s.limitInTranscript(ctx) != "":
			holds[i] = []sweep.Hold{{
				Code:   sweep.CodeUsageLimit,
				Detail: "a usage limit halted its agent",
				Remedy: "`git shepherd retry`, or `git shepherd archive " + s.ID() + "`",
			}}
		}
	}
	return holds, nil
}

// Idle picks the shells of our panes. A shell that has become another program by exec is not idle.
func (r sweepRule) Idle(_ context.Context, pids []int) ([]int, error) {
	var idle []int
	for _, dir := range localDirs(r.fleet.Repo) {
		record, _ := ReadRecord(dir) // an unreadable record makes no process idle
		if record == nil || record.Pane == nil || !slices.Contains(pids, record.Pane.Shell.PID) {
			continue
		}
		if record.Pane.shellRuns() && record.Pane.isShell() {
			idle = append(idle, record.Pane.Shell.PID)
		}
	}
	return idle, nil
}

// BeforeRemove closes the panes of the sessions that are about to go.
func (r sweepRule) BeforeRemove(ctx context.Context, entries []sweep.Entry) []error {
	errs := make([]error, len(entries))
	for i, entry := range entries {
		errs[i] = r.fleet.vacate(ctx, entry)
	}
	return errs
}

// AfterSweep clears up what ended agents have left.
func (r sweepRule) AfterSweep(ctx context.Context, _ []sweep.Entry) error { return r.fleet.Tidy(ctx) }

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
