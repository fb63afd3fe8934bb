package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/queue"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// MergeRequest names the work to merge into its local base.
type MergeRequest struct {
	Caller
	PlanOptions
	// Names are sessions or branches, in the order to merge them. None means the current session.
	Names []string
	// Rebase keeps the commits apart, in place of squashing them.
	Rebase bool
	// Message is that of the squashed commit. Empty takes it from the commits.
	Message string
	// Push also sends the base to its remote.
	Push bool
	// Keep leaves the sessions in place.
	Keep bool

	// Exiting reports that this process ends with the request, so it may be standing in a worktree that goes.
	Exiting bool
	// MoveShell has the caller's shell change to a folder. It is nil if no shell can be moved.
	MoveShell func(dir string) error
}

// Merge lands each session in turn, and then removes those that landed, as one run. A session that
// stops is a row of the report and stops no other.
func Merge(ctx context.Context, request MergeRequest) (*report.Merge, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	manager, err := request.openWith(ctx, request.withoutRequests())
	if err != nil {
		return nil, err
	}
	entries, err := manager.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	named, err := request.find(manager, entries)
	if err != nil {
		return nil, err
	}
	merges := &queue.Queue{
		Manager:  manager,
		Entries:  entries,
		Rebase:   request.Rebase,
		Message:  request.Message,
		Push:     request.Push,
		Progress: request.progress,
	}
	result := &report.Merge{
		Schema:   report.Schema("merge"),
		Stopped:  []report.Stopped{},
		Kept:     []report.Kept{},
		Failed:   []report.Failed{},
		Warnings: []string{},
	}
	var landed []queue.Merged
	for _, entry := range named {
		request.progress("merging " + labelOf(entry))
		merged, err := merges.Merge(ctx, entry)
		_, isStop := errors.AsType[*queue.Stop](err)
		switch {
		case err == nil:
			landed = append(landed, merged)
		case !isStop && len(landed) == 0 && (len(named) == 1 || ctx.Err() != nil):
			return nil, err
		default:
			result.Stopped = append(result.Stopped, stoppedOf(entry, err))
		}
	}
	result.Merged = convert(landed, mergedOf)
	if !request.Keep && len(landed) > 0 {
		request.removeMerged(ctx, manager, landed, result)
		request.shareLeases(ctx, manager)
	}
	return result, nil
}

func (r MergeRequest) check() error {
	message := display.Option("message")
	switch {
	case r.Message == "":
		return nil
	case strings.TrimSpace(r.Message) == "":
		return invalidf("%s is blank; give a message, or leave it out to take one from the commits", message)
	case r.Rebase:
		return invalidf("%s keeps each commit's message; leave out %s", display.Option("rebase"), message)
	case len(r.Names) > 1:
		return invalidf("%s describes one session's commit; merge them one at a time, or leave it out", message)
	}
	return nil
}

// find takes only whole names, and refuses them all if one is unknown.
func (r MergeRequest) find(manager *session.Manager, entries []sweep.Entry) ([]sweep.Entry, error) {
	if len(r.Names) == 0 {
		return manager.FindIn(entries)
	}
	var named []sweep.Entry
	for _, name := range r.Names {
		entry, err := sweep.Find(entries, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(named, func(other sweep.Entry) bool { return keyOf(other) == keyOf(entry) }) {
			named = append(named, entry)
		}
	}
	return named, nil
}

// removeMerged reaps what has landed, with one run for each base. The merges stand whatever happens here.
func (r MergeRequest) removeMerged(
	ctx context.Context, manager *session.Manager, landed []queue.Merged, result *report.Merge,
) {
	leaving := r.leaveWorktrees(manager, landed)
	for len(landed) > 0 {
		into := landed[0].Into
		sameBase := func(merged queue.Merged) bool { return merged.Into == into }
		group := slices.DeleteFunc(slices.Clone(landed), func(merged queue.Merged) bool { return !sameBase(merged) })
		landed = slices.DeleteFunc(slices.Clone(landed), sameBase)

		outcome, err := queue.Reap(ctx, manager.Sweeper, group, leaving)
		if err != nil {
			for _, merged := range group {
				result.Failed = append(result.Failed, failedOf(sweep.Failure{Entry: merged.Entry, Err: err}))
			}
			continue
		}
		addRemovals(result, outcome)
		releaseKept(ctx, manager, group, outcome.Kept, result)
	}
}

// leaveWorktrees moves the caller's shell out of a worktree that is about to go. It returns the
// processes that will not stay where they stand: this one, the git that started it, and that shell.
func (r MergeRequest) leaveWorktrees(manager *session.Manager, landed []queue.Merged) []int {
	i := slices.IndexFunc(landed, func(merged queue.Merged) bool {
		return merged.Worktree != manager.Repo.Root && files.Within(manager.Dir, merged.Worktree)
	})
	if i < 0 || !r.Exiting {
		return nil
	}
	leaving := []int{os.Getpid()}
	parent := os.Getppid()
	for proc.Name(parent) == "git" {
		leaving = append(leaving, parent)
		parent = proc.Parent(parent)
	}
	if r.MoveShell == nil {
		return leaving
	}
	if err := r.MoveShell(landed[i].Home); err != nil {
		r.complain(err)
		return leaving
	}
	return append(leaving, parent)
}

func addRemovals(result *report.Merge, outcome sweep.Outcome) {
	if result.Run != "" && outcome.Run != "" {
		earlier := "the sessions of another base were removed by the run " + result.Run
		result.Warnings = append(result.Warnings, earlier)
	}
	result.Run = cmp.Or(outcome.Run, result.Run)
	result.Kept = append(result.Kept, convert(outcome.Kept, keptOf)...)
	result.Failed = append(result.Failed, convert(outcome.Failed, failedOf)...)
	result.Warnings = append(result.Warnings, convert(outcome.Warnings, errorText)...)
	for i, merged := range result.Merged {
		if slices.ContainsFunc(outcome.Reaped, func(entry sweep.Entry) bool { return entry.Branch == merged.Branch }) {
			result.Merged[i].Removed = true
		}
	}
}

// releaseKept marks the merged sessions that must stay for now, so that a later sweep need not wait out their grace.
func releaseKept(
	ctx context.Context, manager *session.Manager, landed []queue.Merged, kept []sweep.Entry, result *report.Merge,
) {
	for _, merged := range landed {
		stays := slices.ContainsFunc(kept, func(entry sweep.Entry) bool { return entry.Tip == merged.Tip })
		if !stays || merged.Session == nil {
			continue
		}
		if _, err := manager.Release(ctx, merged.Entry, false); err != nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("release %s: %v", merged.Name(), err))
		}
	}
}

func mergedOf(merged queue.Merged) report.MergedWork {
	return report.MergedWork{
		Session: itemOf(merged.Entry).Session,
		Branch:  merged.Branch,
		Commit:  merged.Commit,
		Base:    merged.Into,
		Already: merged.Already,
		Pushed:  merged.Pushed,
		Label:   labelOf(merged.Entry),
		Remote:  merged.Remote,

		ChangedByHooks: orEmpty(merged.ChangedByHooks),
	}
}

func stoppedOf(entry sweep.Entry, err error) report.Stopped {
	stop, isStop := errors.AsType[*queue.Stop](err)
	if !isStop {
		stop = &queue.Stop{Reason: "error", Detail: err.Error(), Remedy: "mend that, and merge again"}
	}
	return report.Stopped{
		Session: itemOf(entry).Session,
		Branch:  entry.Branch,
		Reason:  string(stop.Reason),
		Paths:   orEmpty(stop.Paths),
		Detail:  stop.Detail,
		Remedy:  stop.Remedy,
		Output:  stop.Output,
		Label:   labelOf(entry),
	}
}

// adviceAfterUndo says how to take the merges of restored branches out of their base, which undo leaves as it is.
func adviceAfterUndo(ctx context.Context, repo *git.Repo, restored []report.Item) []string {
	if len(restored) == 0 {
		return nil
	}
	work := convert(restored, func(item report.Item) queue.Work {
		return queue.Work{Name: cmp.Or(item.Session, item.Branch), Tip: item.Tip}
	})
	advice, err := queue.HowToTakeBack(ctx, repo, work)
	if err != nil {
		return []string{"Whether a base still has their merges could not be read: " + err.Error()}
	}
	return advice
}
