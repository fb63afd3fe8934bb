package app

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/conflict"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
	"github.com/gitshepherd/git-shepherd/landed"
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
	both.Go(func() { s.changes = s.measureChanges(ctx) })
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

// worthMeasuring picks every unlanded session, and the few unlanded branches that were worked on
// last. An old clone has hundreds more, which list folds away.
func (s *workSurvey) worthMeasuring() []sweep.Entry {
	const mostBranches = 15
	var sessions, branches []sweep.Entry
	for _, entry := range s.plan.Entries {
		switch {
		case entry.Landed.Verdict != landed.NotLanded || entry.Landed.MergeBase == "" || entry.Empty:
		case entry.Session != nil:
			sessions = append(sessions, entry)
		case !entry.Has(sweep.CodeProtected) && time.Since(entry.Active) < staleAfter:
			branches = append(branches, entry)
		}
	}
	slices.SortStableFunc(branches, func(a, b sweep.Entry) int { return b.Active.Compare(a.Active) })
	return append(sessions, branches[:min(len(branches), mostBranches)]...)
}

// measureChanges counts each entry's own commits and lines, with two runs of git for them all.
func (s *workSurvey) measureChanges(ctx context.Context) map[string]*report.ChangeSize {
	entries := s.worthMeasuring()
	tips := convert(entries, func(entry sweep.Entry) string { return entry.Tip })
	bases := convert(entries, func(entry sweep.Entry) string { return entry.BaseTip })
	// With several bases, a commit that any of them has is not the entry's own.
	unlanded, err := s.manager.Repo.Beyond(ctx, tips, bases)
	if err != nil {
		return nil
	}
	spans := make([]git.Span, len(entries))
	commits := make([]int, len(entries))
	for i, entry := range entries {
		own := git.Reached(unlanded, entry.Tip)
		spans[i] = git.Span{From: entry.Landed.MergeBase, To: entry.Tip}
		commits[i] = len(own)
		if fork := s.forkOf(entry); slices.Contains(own, fork) {
			spans[i].From = fork
			commits[i] -= len(git.Reached(unlanded, fork))
		}
	}
	lines, err := s.manager.Repo.CountLines(ctx, spans)
	if err != nil {
		return nil // A partial clone may lack the files.
	}
	changes := map[string]*report.ChangeSize{}
	for i, entry := range entries {
		size := report.ChangeSize{Commits: commits[i], Added: lines[i].Added, Removed: lines[i].Removed}
		changes[keyOf(entry)] = &size
	}
	return changes
}

// forkOf returns the commit of its parent that a stacked session is built on, or "".
func (s *workSurvey) forkOf(entry sweep.Entry) string {
	if entry.Session == nil || entry.Session.Foreign {
		return ""
	}
	stack, _ := s.manager.StackOf(entry.Session.ID)
	return stack.Fork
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
	work := report.Work{Change: s.changes[keyOf(entry)]}
	if lease := entry.Session; lease != nil && !lease.Foreign {
		holderGone := lease.Holder != nil && proc.Identity(*lease.Holder).State() == proc.Gone
		facts.holderDied = holderGone && agent == nil && entry.State == sweep.Grace
		facts.setUpFailed = s.manager.Provision.Unready(lease.ID) != nil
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
