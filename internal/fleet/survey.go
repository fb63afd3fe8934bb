package fleet

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Survey is a repository's plan, with what its agents are doing.
type Survey struct {
	Repository string
	Plan       sweep.Plan
	// Agents is keyed by a session's Ref. AddStatuses fills it.
	Agents map[string]AgentState

	seats []*Seat
}

// AgentState is one agent in a Survey.
type AgentState struct {
	Kind, Model, Role, Conversation string
	Status                          string
}

// Runs reports that the agent is known to be alive.
func (a AgentState) Runs() bool {
	return !slices.Contains([]string{StatusExited, StatusGone, StatusStopped, string(herdr.Unknown)}, a.Status)
}

// NewSurvey plans a sweep, and shows derived names as they will be. It changes nothing.
func NewSurvey(ctx context.Context, m *session.Manager) (Survey, error) {
	plan, err := m.Sweeper.Plan(ctx)
	if err != nil {
		return Survey{}, err
	}
	for _, e := range plan.Entries {
		if switched(e) {
			e.Session.Name = followedName(e, plan.Entries)
		}
	}
	survey := Survey{Repository: m.Repo.Root, Plan: plan, Agents: map[string]AgentState{}, seats: (&Fleet{Manager: m}).SeatsOf(plan.Entries)}
	if slices.ContainsFunc(survey.seats, (*Seat).HasPane) {
		f, err := New(ctx, m)
		if err != nil {
			return survey, err
		}
		for _, s := range survey.seats {
			s.fleet = f
		}
	}
	return survey, nil
}

// AddStatuses asks herdr once, and only if some session has a pane.
func AddStatuses(ctx context.Context, surveys []Survey) error {
	var seats []*Seat
	for _, survey := range surveys {
		seats = append(seats, survey.seats...)
	}
	statuses, err := Statuses(ctx, seats)
	for _, survey := range surveys {
		for _, s := range survey.seats {
			if r := s.Agent; r != nil {
				survey.Agents[s.Session.Ref] = AgentState{r.Kind, r.Model, r.Role, r.Conversation, statuses[s]}
			}
		}
	}
	return err
}
