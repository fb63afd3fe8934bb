package preview

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
)

// escalation is what an idle preview is sent, one signal a call.
var escalation = []struct {
	name   string
	signal syscall.Signal
}{
	{name: "TERM", signal: syscall.SIGTERM},
	{name: "KILL", signal: syscall.SIGKILL},
}

// StopIdle signals each preview whose agent has not been seen working for shepherd.previewIdle:
// with TERM, at the next call with KILL, and then no more. The word of each result is the signal sent.
func StopIdle(ctx context.Context, f *fleet.Fleet, sessions []*fleet.Session) ([]fleet.Result, error) {
	if f.Settings.PreviewIdle == 0 {
		return nil, nil
	}
	statuses, err := fleet.Statuses(ctx, sessions)
	if err != nil {
		return nil, err
	}
	var results []fleet.Result
	var errs []error
	for _, s := range sessions {
		if s.Agent == nil {
			continue
		}
		sent, err := stopIfIdle(ctx, s, statuses[s] == pane.Working)
		errs = append(errs, err)
		if sent != "" {
			results = append(results, fleet.Result{Session: s, Word: sent})
		}
	}
	return results, errors.Join(errs...)
}

// stopIfIdle tracks how long one preview has been idle, and returns the name of any signal that it sent.
func stopIfIdle(ctx context.Context, s *fleet.Session, working bool) (sent string, err error) {
	_, listeners, err := find(ctx, s)
	if err != nil {
		return "", err
	}
	idle := s.Agent.Preview
	now := s.Fleet.Ledger.Now().UTC()
	tracked := slices.ContainsFunc(listeners, func(listener leftover.Leftover) bool { return listener.Key == idle.Key })
	switch {
	case working || len(listeners) == 0:
		idle = record.IdlePreview{}
	case !tracked:
		idle = record.IdlePreview{Key: listeners[0].Key, Since: now}
	case now.Sub(idle.Since) >= s.Fleet.Settings.PreviewIdle && idle.Signals < len(escalation):
		next := escalation[idle.Signals]
		_, err = Stop(ctx, s, next.signal)
		sent = next.name
		idle.Signals++
	}
	if idle != s.Agent.Preview {
		err = errors.Join(err, s.UpdateRecord(ctx, func(r *record.Record) { r.Preview = idle }))
	}
	return sent, err
}
