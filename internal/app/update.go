package app

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/update"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// UpdateRequest names the sessions to rebase.
type UpdateRequest struct {
	Caller
	Selection
	// Bases are the refs that work lands on, in place of shepherd.base.
	Bases []string
	// Offline leaves out the fetch.
	Offline bool
}

// Update fetches, and rebases sessions on the base or on their parents. If it is
// interrupted, it returns both the error and the report of what it had done.
func Update(ctx context.Context, request UpdateRequest) (*report.Update, error) {
	manager, err := request.openWith(ctx, PlanOptions{Bases: request.Bases})
	if err != nil {
		return nil, err
	}
	entries, err := request.selected(ctx, manager)
	if err != nil {
		return nil, err
	}
	results, run, err := updaterOf(manager, request.Offline).Run(ctx, entries)
	if len(results) == 0 && err != nil {
		return nil, err
	}
	if config, _ := manager.Repo.Config(ctx); run != "" && config != nil {
		request.relay(nil, config.CheckPruning())
	}
	fellShort := func(result update.Result) bool {
		if result.Status == update.Skipped {
			return !request.All
		}
		return result.Status == update.Conflict || result.Status == update.Failed
	}
	return &report.Update{
		Schema:    report.Schema("update"),
		Run:       run,
		Sessions:  convert(results, rebasedOf),
		Succeeded: !slices.ContainsFunc(results, fellShort),
	}, err
}

func rebasedOf(result update.Result) report.Rebased {
	return report.Rebased{
		Named:     namedOf(result.Entry),
		Label:     labelOf(result.Entry),
		Outcome:   string(result.Status),
		Detail:    result.Detail,
		Remedy:    result.Remedy,
		OldTip:    result.OldTip,
		Tip:       result.Tip,
		Onto:      result.Onto,
		Conflicts: orEmpty(result.Conflicts),
	}
}

func updaterOf(manager *session.Manager, offline bool) update.Updater {
	return update.Updater{Manager: manager, Agents: fleetAgents{manager: manager}, Offline: offline}
}

// fleetAgents tells an update what the agents in panes are doing.
type fleetAgents struct{ manager *session.Manager }

func (fleetAgents) IsAgent(program string) bool { return agent.Runs(program) }

func (a fleetAgents) Turn(ctx context.Context, entry sweep.Entry) update.Turn {
	f, err := fleet.New(ctx, a.manager)
	if err != nil {
		return update.TurnUnknown
	}
	s := f.SessionOf(entry)
	statuses, _ := fleet.Statuses(ctx, []*fleet.Session{s}) // What cannot be told is unknown.
	switch statuses[s] {
	case pane.Working:
		return update.TurnUnderWay
	case pane.Blocked:
		return update.TurnAsking
	case pane.Idle, pane.Done:
		return update.TurnOver
	}
	return update.TurnUnknown
}
