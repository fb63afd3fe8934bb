package fleet

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// AddSweepRule adds the agents' rule to a repository's sweep.
func AddSweepRule(manager *session.Manager, transcripts Transcripts) {
	f := &Fleet{Manager: manager, Transcripts: transcripts}
	manager.Provision.MoreEnv = f.Scratch().Env
	manager.Sweeper.Policy.Disposable = append(manager.Sweeper.Policy.Disposable, uploadsFolder)
	manager.Sweeper.Rules = append(manager.Sweeper.Rules, sweepRule{fleet: f})
}

// sweepRule is what a sweep must know of agents and their panes. Its fleet has no
// settings: they are read only when a pane must be asked, which planning seldom needs.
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
		s := r.fleet.SessionOf(entry)
		switch {
		case s.Err != nil:
			holds[i] = []sweep.Hold{{
				Code:   sweep.CodeUnreadable,
				Detail: s.Err.Error(),
				Remedy: "mend or remove that file",
			}}
		case entry.Unlanded() && !s.Flags().Limited && s.LimitInTranscript(ctx) != "":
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
func (r sweepRule) Idle(ctx context.Context, pids []int) ([]int, error) {
	panes := r.recordedPanes()
	strangers := slices.DeleteFunc(slices.Clone(pids), func(pid int) bool {
		return slices.ContainsFunc(panes, func(p *record.Pane) bool { return p.Started(pid) })
	})
	if slices.ContainsFunc(panes, func(p *record.Pane) bool { return mayBeRestored(p, strangers) }) {
		r.reclaimPanes(ctx)
		panes = r.recordedPanes()
	}
	var idle []int
	for _, p := range panes {
		if slices.Contains(pids, p.Shell.PID) && p.IsShell() {
			idle = append(idle, p.Shell.PID)
		}
	}
	return idle, nil
}

func (r sweepRule) recordedPanes() []*record.Pane {
	var panes []*record.Pane
	for _, dir := range localDirs(r.fleet.Repo) {
		// An unreadable record makes no process idle.
		if agent, _ := record.Read(dir); agent != nil && agent.Pane != nil {
			panes = append(panes, agent.Pane)
		}
	}
	return panes
}

// mayBeRestored reports that a pane's shell has ended, and that its server now has one of the processes.
func mayBeRestored(p *record.Pane, pids []int) bool {
	if p.Server.Program != pane.Herdr || p.ShellRuns() {
		return false
	}
	return slices.ContainsFunc(pids, func(pid int) bool {
		return slices.Contains(proc.Environment(pid), "HERDR_SOCKET_PATH="+p.Server.Socket)
	})
}

// reclaimPanes records the new shells of the panes that herdr has restored.
// After any failure such a shell stays unknown, and keeps its session live.
func (r sweepRule) reclaimPanes(ctx context.Context) {
	f, err := New(ctx, r.fleet.Manager)
	if err != nil {
		return
	}
	sessions, _ := f.All(ctx)
	sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return !s.HasPane() || s.Agent.Pane.ShellRuns() })
	listing := List(ctx, sessions...)
	for _, s := range sessions {
		_, _ = listing.Pane(ctx, s)
	}
}

// BeforeRemove closes the panes of the sessions that are about to go.
func (r sweepRule) BeforeRemove(ctx context.Context, entries []sweep.Entry) []error {
	errs := make([]error, len(entries))
	for i, entry := range entries {
		if entry.Session != nil {
			errs[i] = vacate(ctx, r.fleet.SessionOf(entry))
		}
	}
	return errs
}

// AfterSweep clears up what ended agents have left.
func (r sweepRule) AfterSweep(ctx context.Context, _ []sweep.Entry) error { return r.fleet.Tidy(ctx) }

// vacate closes the pane of a session that is about to go, if only its shell is left.
func vacate(ctx context.Context, s *Session) error {
	if s.Agent == nil {
		return s.Err
	}
	if s.HasPane() && s.Agent.Pane.Vacant() {
		configured, err := New(ctx, s.Fleet.Manager)
		if err != nil {
			return err
		}
		s.Fleet = configured
		// The session's lock is not taken: its holder may be waiting for the sweep's.
		if err := s.ClosePane(ctx); err != nil {
			return errors.Join(err, errors.New("close it yourself, and try again"))
		}
	}
	return s.LeaveMainCheckout()
}
