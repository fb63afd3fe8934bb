package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// WhyRequest names the session or branch to explain.
type WhyRequest struct {
	Caller
	PlanOptions
	// Name is a session or a branch. Empty means the current session, or else the current branch.
	Name string
}

// Why explains one verdict and every hold, with the proof, the remedies, and what the base lacks.
func Why(ctx context.Context, request WhyRequest) (*report.Why, error) {
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	if request.Fetch {
		request.refreshPullRequests(ctx, manager)
	} else {
		ctx = manager.Repo.FreezeRefs(ctx)
	}
	ctx = git.WithCarryOver(ctx)
	entry, err := explain(ctx, manager, nameOrCurrent(ctx, manager, request.Name))
	if err != nil {
		return nil, err
	}
	why, err := whyOf(ctx, manager, entry)
	if err != nil {
		return nil, err
	}
	if request.Fetch && entry.Session == nil {
		if open, found := request.openRequestsOf(ctx, manager, entry.Branch)[entry.Branch]; found {
			why.Request = requestOf(open)
		}
	}
	why.Conflicts = conflictsOfEntry(ctx, manager, entry)
	if manager.FailedCheck(entry) {
		why.FailedCheck = manager.CheckLog(entry)
	}
	if local := localStandings(ctx, manager.Repo, []sweep.Entry{entry})[keyOf(entry)]; local.hasWork() {
		addLocalMerge(why, local.base)
	}
	if err := addLackingDiff(ctx, manager.Repo, entry, why); err != nil {
		return nil, err
	}
	return why, addNearest(ctx, manager, entry, why)
}

// addLocalMerge mends the advice for work that is merged here, and only waits for a push of the base.
func addLocalMerge(why *report.Why, local git.Base) {
	why.MergedInto = local.Branch
	for i, hold := range why.Holds {
		if code := sweep.Code(hold.Code); code == sweep.CodeUnpushed || code == sweep.CodeNotLanded {
			why.Holds[i].Remedy = fmt.Sprintf("push %s; or, to remove it now, `git shepherd merge %s`",
				local.Branch, display.Quote(why.Row.Name))
		}
	}
}

// addNearest names the commit that has most of a branch which was edited as it was merged,
// and narrows the diff to what the base never got.
func addNearest(ctx context.Context, manager *session.Manager, entry sweep.Entry, why *report.Why) error {
	found, err := manager.Sweeper.Nearest(ctx, []sweep.Entry{entry})
	if err != nil || found[0].Commit == "" {
		return err
	}
	near := found[0]
	adviseNoPush(why.Holds)
	why.Nearest = near.Commit
	why.NearestLines = near.Held
	why.NearestOfLines = near.Lines
	// After a part that landed exactly, the later commits' own diff says it better.
	if why.LandedUpTo == "" {
		why.DiffCut = len(near.Missing) > maxDiffSize
		why.Diff = near.Missing[:min(len(near.Missing), maxDiffSize)]
	}
	why.NearestSubject, _, err = manager.Repo.Describe(ctx, near.Commit)
	return err
}

func nameOrCurrent(ctx context.Context, manager *session.Manager, name string) string {
	if name != "" {
		return name
	}
	if current, err := manager.Find(ctx); err == nil {
		return current[0].Name()
	}
	return manager.Repo.CurrentBranch(ctx)
}

// whyOf fills all of the explanation but its diff.
func whyOf(ctx context.Context, manager *session.Manager, entry sweep.Entry) (*report.Why, error) {
	result := shownResult(entry)
	why := &report.Why{
		Schema:     report.Schema("why"),
		Item:       itemOf(entry),
		Base:       entry.BaseTip,
		BaseRef:    entry.Base,
		State:      string(entry.State),
		Empty:      entry.Empty,
		Evidence:   evidenceOf(result),
		InWords:    verdictInWords(entry.Landed, entry.Base),
		Request:    knownRequest(entry),
		RevertedBy: result.RevertedBy,
		Confirm:    result.Confirm(),
		Differing:  orEmpty(result.Differing),
		Holds:      holdsOf(entry),
	}
	if entry.Session != nil {
		why.Name = entry.Session.Name
		why.Unleased = entry.Unleased()
		why.Parent = parentID(ctx, manager, entry)
	}
	why.Ask, why.LastAnswer = finderOf(manager).Gist(ctx, entry)
	if result.Witness != "" {
		subject, date, err := manager.Repo.Describe(ctx, result.Witness)
		if err != nil {
			return nil, err
		}
		why.WitnessSubject = subject
		why.WitnessDate = timestamp(date)
	}
	return why, nil
}

// Limits on the diff that why shows.
const (
	maxDiffSize  = 1 << 20
	maxDiffPaths = 500
)

// addLackingDiff adds the part of the branch's change that the base does not have.
func addLackingDiff(ctx context.Context, repo *git.Repo, entry sweep.Entry, why *report.Why) error {
	result := shownResult(entry)
	lacksSomething := result.Verdict == landed.NotLanded || result.Verdict == landed.Reverted
	if !lacksSomething || result.MergeBase == "" {
		return nil
	}
	from := result.MergeBase
	if result.Verdict == landed.NotLanded {
		part, stranded, err := landed.Stranded(ctx, repo.CommonDir, entry.BaseTip, result.Tip)
		if err != nil {
			return err
		}
		if stranded > 0 {
			from = part.Tip
			why.LandedUpTo = part.Tip
		}
	}
	why.Diff, why.DiffCut = patchOf(ctx, repo, from, result.Tip, result.Differing)
	return context.Cause(ctx)
}

// patchOf returns the diff of some paths between two commits, and reports whether it was cut short.
func patchOf(ctx context.Context, repo *git.Repo, from, to string, paths []string) (text string, cut bool) {
	if len(paths) == 0 {
		return "", false
	}
	patch, cut, err := repo.Patch(ctx, from, to, paths[:min(len(paths), maxDiffPaths)], maxDiffSize)
	if err != nil {
		// A partial clone may lack the files. The rest of the explanation still stands.
		return "The diff cannot be made: " + err.Error() + "\n", true
	}
	return string(patch), cut || len(paths) > maxDiffPaths
}
