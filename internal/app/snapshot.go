package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// SnapshotRequest asks for the dashboard's view of a repository.
type SnapshotRequest struct {
	Caller
	PlanOptions
	// NamesOnly skips the plan, which leaves every row without a state and a verdict. It is quick.
	NamesOnly bool
}

// Snapshot is the plan at one moment. Its methods look up more about a row, named by its
// key, without planning again. It changes nothing, and is safe for concurrent use.
type Snapshot struct {
	// Root is the main checkout.
	Root string
	Base string
	Rows []report.BoardRow

	agents  *fleet.Fleet
	manager *session.Manager
	entries map[string]sweep.Entry
}

// TakeSnapshot reads the repository afresh, so that a changed setting shows.
func TakeSnapshot(ctx context.Context, request SnapshotRequest) (*Snapshot, error) {
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	agents, err := fleetOf(ctx, manager)
	if err != nil {
		return nil, err
	}
	plan, err := request.plan(ctx, manager)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{
		Root:    manager.Repo.Root,
		Base:    plan.Base,
		agents:  agents,
		manager: manager,
		entries: map[string]sweep.Entry{},
	}
	for _, entry := range plan.Entries {
		snapshot.entries[keyOf(entry)] = entry
		snapshot.Rows = append(snapshot.Rows, snapshot.rowOf(entry))
	}
	if !request.NamesOnly {
		addWorkToBoard(ctx, manager, plan, snapshot.Rows)
	}
	return snapshot, nil
}

func (r SnapshotRequest) plan(ctx context.Context, manager *session.Manager) (sweep.Plan, error) {
	if r.NamesOnly {
		entries, err := manager.Sweeper.Entries(ctx)
		return sweep.Plan{Entries: entries}, err
	}
	taken, err := takeSurvey(ctx, manager)
	return taken.Plan, err
}

func (s *Snapshot) rowOf(entry sweep.Entry) report.BoardRow {
	row := report.BoardRow{
		Row:      rowOf(entry),
		Branch:   entry.Branch,
		Tip:      entry.Tip,
		BaseTip:  entry.BaseTip,
		Worktree: entry.Worktree,
		State:    string(entry.State),
		Limited:  entry.Has(sweep.CodeUsageLimit),
	}
	switch {
	case entry.State == "" || entry.Tip == "" || entry.Has(sweep.CodeProtected):
	case entry.Empty:
		row.Verdict = "empty"
	default:
		row.Verdict = shownResult(entry).Verdict.String()
	}
	if entry.Session == nil {
		return row
	}
	flags := entry.Session.Flags
	row.Created = entry.Session.Created
	row.Ready = flags.Ready
	row.PullRequest = flags.Pull.Number
	row.PullRequestState = requestOf(flags.Pull).StateInWords()
	if entry.Session.Foreign {
		return row
	}
	row.SetUpFailure = errorText(s.manager.Provision.Unready(entry.Session.ID))
	if agent := s.agents.SessionOf(entry).Agent; agent != nil {
		row.Agent = agent.Kind
	}
	return row
}

// AgentStatuses says what the agents of some rows are doing, by the rows' keys.
func (s *Snapshot) AgentStatuses(ctx context.Context, keys []string) (map[string]string, error) {
	sessions := convert(keys, func(key string) *fleet.Session { return s.agents.SessionOf(s.entries[key]) })
	found, err := fleet.Statuses(ctx, sessions)
	statuses := map[string]string{}
	for i, key := range keys {
		statuses[key] = string(found[sessions[i]])
	}
	return statuses, err
}

// Screen returns what a row's agent shows.
func (s *Snapshot) Screen(ctx context.Context, key string) (string, error) {
	return s.agents.SessionOf(s.entries[key]).Read(ctx, 0)
}

// AheadBehind counts the commits that only a row's branch has, and those that only its base has.
// Both are -1 if they are not known.
func (s *Snapshot) AheadBehind(ctx context.Context, key string) (ahead, behind int) {
	entry := s.entries[key]
	if entry.Tip == "" || entry.BaseTip == "" {
		return -1, -1
	}
	return s.manager.Repo.AheadBehind(ctx, entry.Tip, entry.BaseTip)
}

// Uncommitted counts the files of a row's worktree that are changed or untracked.
func (s *Snapshot) Uncommitted(ctx context.Context, key string) int {
	entry := s.entries[key]
	// The plan has seen which worktrees are clean.
	if !entry.Has(sweep.CodeChanges) && !entry.Has(sweep.CodeUntracked) {
		return 0
	}
	status, _ := s.manager.Repo.Status(ctx, entry.Worktree) // Why explains a worktree that cannot be read.
	return len(status.Changed) + len(status.Untracked)
}

// DiskUse measures a row's worktree, in bytes.
func (s *Snapshot) DiskUse(ctx context.Context, key string) int64 {
	entry := s.entries[key]
	return measureWorktrees(ctx, s.manager, []sweep.Entry{entry})[entry.Worktree]
}

// Why explains a row, short of the diff.
func (s *Snapshot) Why(ctx context.Context, key string) (*report.Why, error) {
	entry := s.entries[key]
	why, err := whyOf(ctx, s.manager, entry)
	if err != nil {
		return nil, err
	}
	why.Conflicts = conflictsAmong(ctx, s.manager, s.allEntries(), entry)
	return why, nil
}

// allEntries returns the entries in the order of the rows.
func (s *Snapshot) allEntries() []sweep.Entry {
	return convert(s.Rows, func(row report.BoardRow) sweep.Entry { return s.entries[row.Key] })
}

// Path finds the folder to work on a row in.
func (s *Snapshot) Path(ctx context.Context, key string) (*report.Path, error) {
	name := key
	if entry := s.entries[key]; entry.Session == nil {
		name = entry.Branch
	}
	return Path(ctx, PathRequest{Caller: Caller{Dir: s.Root}, Name: name})
}
