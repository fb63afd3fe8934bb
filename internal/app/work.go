package app

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/merge/conflict"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// workSurvey is what list and the dashboard know of a plan's entries beyond the plan.
// Nothing in it decides a removal, so what cannot be read is left out.
type workSurvey struct {
	manager *session.Manager
	plan    sweep.Plan
	agents  agentstatus.Agents
	// parents and changes are by the entries' keys.
	parents map[string]sweep.Entry
	changes map[string]*report.ChangeSize
	// local has, by key, the measured entries whose local base is ahead of the remote's.
	local map[string]localStanding
	// conflicts lists, by session ID, the sessions and bases that it collides with.
	conflicts map[string][]string
	// untriedPairs counts the pairs of sessions that share a file, and were too many to try.
	untriedPairs int
	// branchRequests has the open requests of plain branches, if the forge was asked.
	branchRequests map[string]ledger.PullRequest
}

func surveyWork(ctx context.Context, manager *session.Manager, plan sweep.Plan) *workSurvey {
	s := &workSurvey{
		manager: manager,
		plan:    plan,
		agents:  agentstatus.Of(manager.Repo).Agents(),
		parents: map[string]sweep.Entry{},
	}
	for _, entry := range plan.Entries {
		if parent, found := parentOf(manager, entry, plan.Entries); found {
			s.parents[keyOf(entry)] = parent
		}
	}
	var both sync.WaitGroup
	both.Go(func() {
		entries := s.worthMeasuring()
		s.local = localStandings(ctx, manager.Repo, entries)
		s.changes = s.measureChanges(ctx, entries)
	})
	both.Go(func() {
		found, _ := conflict.Glance(ctx, manager, plan.Entries)
		s.conflicts = conflictsBySession(found)
		s.untriedPairs = found.Untried
	})
	both.Wait()
	return s
}

// parentOf finds the session that an entry is stacked on.
func parentOf(manager *session.Manager, entry sweep.Entry, entries []sweep.Entry) (sweep.Entry, bool) {
	if entry.Session == nil || entry.Session.Foreign {
		return sweep.Entry{}, false
	}
	stack, err := manager.StackOf(entry.Session.ID)
	if err != nil || stack.Parent == "" {
		return sweep.Entry{}, false
	}
	at := slices.IndexFunc(entries, func(other sweep.Entry) bool {
		return other.Session != nil && other.Session.ID == stack.Parent && other.Session.Opened == stack.Opened
	})
	if at < 0 {
		return sweep.Entry{}, false
	}
	return entries[at], true
}

// parentID returns the ID of the session that an entry is stacked on, or "".
func parentID(ctx context.Context, manager *session.Manager, entry sweep.Entry) string {
	stack, err := manager.StackOf(entry.Session.ID)
	if err != nil || stack.Parent == "" || entry.Session.Foreign {
		return ""
	}
	parent, err := manager.Ledger.Session(ctx, stack.Parent)
	if err != nil || parent.Opened != stack.Opened {
		return ""
	}
	return parent.ID
}

// reportedAgent finds the agent whose hooks speak for an entry, in whatever terminal it runs.
func (s *workSurvey) reportedAgent(entry sweep.Entry) (agentstatus.Agent, bool) {
	switch {
	case entry.Session == nil:
		at := slices.IndexFunc(s.plan.Unadopted, func(tree sweep.Worktree) bool { return tree.Branch == entry.Branch })
		if at < 0 {
			return agentstatus.Agent{}, false
		}
		return s.agents.In(s.plan.Unadopted[at].Path)
	case entry.Worktree == s.manager.Repo.Root:
		return s.agents.InSharedCheckout(entry.Worktree, entry.Session.ID)
	}
	return s.agents.In(entry.Worktree)
}

// agentOf returns an entry's agent for a document: the one in its pane, or else one that reports through hooks.
func (s *workSurvey) agentOf(entry sweep.Entry, inPane *report.Agent) *report.Agent {
	reported, found := s.reportedAgent(entry)
	if inPane != nil || !found {
		return inPane
	}
	return &report.Agent{Kind: reported.Kind, Conversation: reported.Conversation, Status: string(reported.Status)}
}

// workOf describes an entry whose agent, which may be nil, is known.
func (s *workSurvey) workOf(entry sweep.Entry, agent *report.Agent) report.Work {
	facts := workFacts{Entry: entry, branchRequest: s.branchRequests[entry.Branch], now: time.Now()}
	if agent != nil {
		facts.agent = agentstatus.Status(agent.Status)
	}
	if local := s.local[keyOf(entry)]; local.hasWork() {
		facts.mergedInto = local.base.Branch
	}
	facts.unadopted = slices.ContainsFunc(s.plan.Unadopted, func(tree sweep.Worktree) bool {
		return tree.Branch == entry.Branch
	})
	work := report.Work{Cleanable: facts.cleanWouldOffer(), Change: s.changes[keyOf(entry)]}
	if lease := entry.Session; lease != nil && !lease.Foreign {
		holderGone := lease.Holder != nil && proc.Identity(*lease.Holder).State() == proc.Gone
		facts.holderDied = holderGone && lease.Released == nil && agent == nil && entry.State == sweep.Grace
		facts.setUpFailed = s.manager.Provision.Unready(lease.ID) != nil
		facts.checkFailed = s.manager.FailedCheck(entry)
		planning := lease.Flags.Plan.Phase == ledger.Planning
		facts.planWritten = planning && files.Exists(filepath.Join(entry.Worktree, session.PlanName))
		facts.conflictsWith = s.conflicts[lease.ID]
		work.ConflictsWith = facts.conflictsWith
	}
	if parent, stacked := s.parents[keyOf(entry)]; stacked {
		work.Parent = parent.Session.ID
	}
	work.Stage, work.Needs = facts.stage()
	work.Summary = facts.summary(work.Stage, work.Needs)
	return work
}

// addWork completes a list whose rows are in the order of the plan's entries.
func (c Caller) addWork(
	ctx context.Context, manager *session.Manager, plan sweep.Plan,
	branchRequests map[string]ledger.PullRequest, list *report.List,
) {
	survey := surveyWork(ctx, manager, plan)
	survey.branchRequests = branchRequests
	if survey.untriedPairs > 0 {
		c.hint("So many sessions share files that %s went untried; `git shepherd conflicts` tries them all.",
			display.Count(survey.untriedPairs, "pair"))
	}
	sessions := list.Sessions
	branches := list.Branches
	for _, entry := range plan.Entries {
		if entry.Session != nil {
			row := &sessions[0]
			sessions = sessions[1:]
			row.Agent = survey.agentOf(entry, row.Agent)
			row.Work = survey.workOf(entry, row.Agent)
		} else {
			row := &branches[0]
			branches = branches[1:]
			row.Request = requestOf(branchRequests[entry.Branch])
			row.Agent = survey.agentOf(entry, nil)
			row.Work = survey.workOf(entry, row.Agent)
		}
	}
}

// addWorkToBoard is addWork for the dashboard's rows.
func addWorkToBoard(ctx context.Context, manager *session.Manager, plan sweep.Plan, rows []report.BoardRow) {
	survey := surveyWork(ctx, manager, plan)
	for i, entry := range plan.Entries {
		row := &rows[i]
		agent := survey.agentOf(entry, nil)
		switch {
		case row.Agent != "":
			agent = &report.Agent{Kind: row.Agent}
		case agent != nil:
			row.ReportedStatus = agent.Status
		}
		row.Work = survey.workOf(entry, agent)
	}
}
