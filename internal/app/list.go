package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// ListRequest asks for the state of every session and branch.
type ListRequest struct {
	Caller
	PlanOptions
	// Sizes adds each worktree's disk use.
	Sizes bool
}

// List reports what a sweep would make of every session and branch. It changes nothing,
// except that with Fetch it also looks for pull requests, and records them.
func List(ctx context.Context, request ListRequest) (*report.List, error) {
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	if request.Fetch {
		request.refreshPullRequests(ctx, manager)
	} else {
		ctx = manager.Repo.FreezeRefs(ctx)
	}
	lists, err := request.listAll(ctx, []*session.Manager{manager})
	if err != nil {
		return nil, err
	}
	return &lists[0].List, nil
}

// ListEverywhere is List for each repository that has a pane of ours. A repository that
// can't be opened is named in the error and does not hide the rest, so both results may be set.
func ListEverywhere(ctx context.Context, request ListRequest) (*report.Everywhere, error) {
	managers, leftOut := request.openEverywhere(ctx, request.PlanOptions)
	if managers == nil {
		return nil, leftOut
	}
	lists, err := request.listAll(ctx, managers)
	if err != nil {
		return nil, err
	}
	return &report.Everywhere{Schema: report.Schema("everywhere"), Repositories: lists}, leftOut
}

func (r ListRequest) listAll(ctx context.Context, managers []*session.Manager) ([]report.RepositoryList, error) {
	var surveys []survey
	for _, manager := range managers {
		taken, err := takeSurvey(ctx, manager)
		if err != nil {
			return nil, err
		}
		surveys = append(surveys, taken)
	}
	statusErr := addStatuses(ctx, surveys)
	if statusErr != nil {
		r.hint("The agents' status is not known: %v", statusErr)
	}
	lists := make([]report.RepositoryList, len(surveys))
	for i, survey := range surveys {
		var sizes diskUse
		if r.Sizes {
			r.progress("measuring worktrees")
			sizes = session.DiskUse(ctx, survey.Plan)
		}
		lists[i] = report.RepositoryList{Repository: survey.Repository, List: listOf(survey, sizes)}
		var branchRequests map[string]ledger.PullRequest
		if r.Fetch {
			names := convert(lists[i].Branches, func(branch report.ListedBranch) string { return branch.Branch })
			branchRequests = r.openRequestsOf(ctx, managers[i], names...)
		}
		r.addWork(ctx, managers[i], survey.Plan, branchRequests, &lists[i].List)
		if err := showStates(ctx, survey.sessions, &lists[i].List); err != nil && statusErr == nil {
			r.hint("The panes do not show their sessions' states: %v", err)
		}
	}
	return lists, nil
}

// diskUse maps worktrees to their size in bytes.
type diskUse map[string]int64

// of returns nil for a worktree that was not measured.
func (d diskUse) of(worktree string) *int64 {
	bytes, measured := d[worktree]
	if !measured {
		return nil
	}
	return &bytes
}

func listOf(survey survey, sizes diskUse) report.List {
	plan := survey.Plan
	list := report.List{
		Schema:          report.Schema("list"),
		Base:            plan.Base,
		Sessions:        []report.ListedSession{},
		Branches:        []report.ListedBranch{},
		MoreWithHistory: plan.MoreWithHistory,
		Unadopted: convert(plan.Unadopted, func(tree sweep.Worktree) report.Unadopted {
			return report.Unadopted{Path: tree.Path, Branch: tree.Branch, Size: sizes.of(tree.Path)}
		}),
	}
	for _, entry := range plan.Entries {
		if entry.Session == nil {
			branch := report.ListedBranch{Branch: entry.Branch, Standing: standingOf(entry)}
			list.Branches = append(list.Branches, branch)
		} else {
			list.Sessions = append(list.Sessions, listedSessionOf(survey, entry, sizes))
		}
	}
	return list
}

func standingOf(entry sweep.Entry) report.Standing {
	return report.Standing{
		Tip:      entry.Tip,
		State:    string(entry.State),
		Unpushed: entry.Unpushed,
		Verdict:  shownResult(entry).Verdict.String(),
		Active:   timestamp(entry.Active),
		Holds:    holdsOf(entry),
		Row:      rowOf(entry),
	}
}

func listedSessionOf(survey survey, entry sweep.Entry, sizes diskUse) report.ListedSession {
	flags := entry.Session.Flags
	listed := report.ListedSession{
		Named:    namedOf(entry),
		Standing: standingOf(entry),
		Released: entry.Session.Released != nil,
		Empty:    entry.Empty,
		Host:     entry.Session.Host,
		User:     entry.Session.User,
		Clone:    entry.Session.Clone,
		Foreign:  entry.Session.Foreign,
		Size:     sizes.of(entry.Worktree),
		Progress: report.Progress{
			Ready:   flags.Ready,
			Stopped: flags.Stopped,
			Limited: flags.Limited,
			Plan:    string(flags.Plan.Phase),
			Request: requestOf(flags.Pull),
			Merging: entry.Has(train.CodeMerging),
		},
	}
	agentRuns := false
	if agent, found := survey.Agents[entry.Session.Ref]; found {
		listed.Agent = agent
		agentRuns = fleet.Runs(pane.Status(agent.Status))
	}
	listed.Row.Reason = reasonBesideProgress(entry, agentRuns)
	return listed
}

// progressCodes are the holds that say how far a session has come.
var progressCodes = []sweep.Code{
	train.CodeMerging, train.CodeTrain, sweep.CodeStopped, sweep.CodeUsageLimit, sweep.CodeReady, sweep.CodePlanning,
}

// reasonBesideProgress is reasonOf for a row that also shows the session's agent.
func reasonBesideProgress(entry sweep.Entry, agentRuns bool) string {
	holds := slices.Clone(entry.Holds)
	if agentRuns {
		// The agent's status has said that it runs.
		holds = slices.DeleteFunc(holds, func(hold sweep.Hold) bool {
			return hold.Code == sweep.CodeHolder || hold.Code == sweep.CodeProcess
		})
	}
	// A row shows one hold, and these say more than the grace does.
	at := slices.IndexFunc(holds, func(hold sweep.Hold) bool { return slices.Contains(progressCodes, hold.Code) })
	if at > 0 && entry.State == sweep.Grace {
		holds = slices.Concat(holds[at:at+1], holds[:at], holds[at+1:])
	}
	entry.Holds = holds
	return reasonOf(entry)
}

// refreshPullRequests asks the remote about the sessions' pull requests, and records what it says.
func (c Caller) refreshPullRequests(ctx context.Context, manager *session.Manager) {
	c.progress("asking the remote")
	err := train.In(manager).Refresh(ctx)
	if err != nil && !errors.Is(err, pull.ErrNoRemote) {
		c.complain(fmt.Errorf("the pull requests are as last seen: %w", err))
	}
}
