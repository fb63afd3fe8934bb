package app

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// survey is a repository's plan, with what its agents are doing.
type survey struct {
	Repository string
	Plan       sweep.Plan
	// Agents is keyed by a session's Ref. addStatuses fills it.
	Agents map[string]*report.Agent

	sessions []*fleet.Session
}

// takeSurvey plans a sweep, and shows derived names as they will be. It changes no ref.
func takeSurvey(ctx context.Context, manager *session.Manager) (survey, error) {
	plan, err := manager.Sweeper.PlanCached(ctx)
	if err != nil {
		return survey{}, err
	}
	session.ShowDerivedNames(plan.Entries)
	taken := survey{Repository: manager.Repo.Root, Plan: plan, Agents: map[string]*report.Agent{}}
	taken.sessions = (&fleet.Fleet{Manager: manager}).SessionsOf(plan.Entries)
	// The settings for panes are read, and may fail, only if there is a pane to ask.
	if !slices.ContainsFunc(taken.sessions, (*fleet.Session).HasPane) {
		return taken, nil
	}
	agents, err := fleetOf(ctx, manager)
	if err != nil {
		return survey{}, err
	}
	taken.sessions = agents.SessionsOf(plan.Entries)
	return taken, nil
}

// addStatuses lists each server's panes once, however many repositories share it.
func addStatuses(ctx context.Context, surveys []survey) error {
	var sessions []*fleet.Session
	for _, taken := range surveys {
		sessions = append(sessions, taken.sessions...)
	}
	statuses, err := fleet.Statuses(ctx, sessions)
	for _, taken := range surveys {
		for _, s := range taken.sessions {
			if agent := agentOf(s); agent != nil {
				agent.Status = string(statuses[s])
				taken.Agents[s.Session.Ref] = agent
			}
		}
	}
	return err
}
