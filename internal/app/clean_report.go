package app

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// describe reports clean's offer or its result. What only helps a person to read it, such as
// a subject, is left out with a warning if it cannot be found: the removal may have happened.
func (c *cleaning) describe(ctx context.Context, outcome sweep.Outcome) *report.Reap {
	reap := reapOf(outcome)
	reap.Base = outcome.Base
	reap.Frees = new(savingsOf(outcome.Reaped, c.sizes))
	reap.NotFetched = errorText(c.notFetched)

	nearest, nearestErr := c.nearestOfKept(ctx, outcome.Kept)
	var commits []string
	for _, entry := range outcome.Reaped {
		commits = append(commits, entry.Landed.Witness)
	}
	for _, near := range nearest {
		commits = append(commits, near.Commit)
	}
	commits = slices.DeleteFunc(commits, func(commit string) bool { return commit == "" })
	subjects, subjectsErr := c.manager.Repo.Subjects(ctx, commits)
	if err := errors.Join(nearestErr, subjectsErr); err != nil {
		reap.Warnings = append(reap.Warnings, "describe the plan: "+err.Error())
	}

	for i, entry := range outcome.Reaped {
		item := &reap.Reaped[i]
		item.Key = item.Row.Key
		item.Group = offerGroupOf(entry)
		if entry.Stale {
			item.Row.Reason = whatIsGivenUp(entry)
		}
		item.Subject = subjects[item.Witness]
		if !entry.Unlanded() && entry.Base != outcome.Base {
			item.OtherBase = entry.Base
		}
		item.Size = c.sizes.of(entry.Worktree)
		item.Request = cmp.Or(item.Request, c.requests[entry.Landed.Tip])
		c.nameAsWorktree(&item.Item, entry)
	}
	for i, entry := range outcome.Kept {
		item := &reap.Kept[i]
		if near := nearest[i]; near.Commit != "" {
			item.Nearest = report.Nearest{
				Commit:  near.Commit,
				Subject: subjects[near.Commit],
				Lines:   near.Lines,
				Held:    near.Held,
			}
			adviseNoPush(item.Holds)
		}
		c.nameAsWorktree(&item.Item, entry)
		dropChoiceHold(item)
	}
	return &reap
}

// nearestOfKept looks for the nearest commit of each entry that nobody is at work on.
// It returns one Near for each entry, even with an error.
func (c *cleaning) nearestOfKept(ctx context.Context, kept []sweep.Entry) ([]landed.Near, error) {
	c.progress("looking for work that was merged with edits")
	candidates := convert(kept, func(entry sweep.Entry) sweep.Entry {
		if entry.State == sweep.Live || entry.Has(sweep.CodeProtected) {
			return sweep.Entry{}
		}
		return entry
	})
	nearest, err := c.manager.Sweeper.Nearest(ctx, candidates)
	if err != nil {
		return make([]landed.Near, len(kept)), err
	}
	return nearest, nil
}

func offerGroupOf(entry sweep.Entry) report.Group {
	switch {
	case entry.Stale:
		return report.GroupStale
	case entry.Empty || entry.Landed.Tip == "":
		return report.GroupEmpty
	case entry.Landed.Proof == landed.ByCarried:
		return report.GroupCarried
	}
	return report.GroupLanded
}

// whatIsGivenUp describes stale work.
func whatIsGivenUp(entry sweep.Entry) string {
	if entry.Empty {
		return "uncommitted files"
	}
	commits := display.Count(len(entry.Landed.Commits), "commit")
	if entry.Tip != "" && entry.Unpushed == 0 {
		return commits + ", which a remote has"
	}
	return commits + ", not all on a remote"
}

const detachedLabel = " (detached)"

// nameAsWorktree names another tool's worktree as its user knows it. Only clean counts it
// as a session, so its ID would mean nothing to them, or to any other command.
func (c *cleaning) nameAsWorktree(item *report.Item, entry sweep.Entry) {
	if !entry.Unleased() && !c.wasUnleased[entry.Worktree] {
		return
	}
	item.Session = ""
	item.Row.Name = entry.Branch
	item.Row.Label = cmp.Or(entry.Branch, filepath.Base(entry.Worktree)+detachedLabel)
}

// adviseNoPush mends the advice for work that has a nearest commit. It was probably merged,
// and a push would bring its branch back, though this clone may not know that a remote ever had it.
func adviseNoPush(holds []report.Hold) {
	for i, hold := range holds {
		if hold.Code == string(sweep.CodeUnpushed) && strings.Contains(hold.Remedy, "`git push ") {
			holds[i].Remedy = "the base has most of it, so take what you still want to a new branch"
		}
	}
}

// dropChoiceHold leaves out "not accepted" where the item has a reason of its own to stay.
func dropChoiceHold(item *report.Kept) {
	own := slices.DeleteFunc(slices.Clone(item.Holds), func(hold report.Hold) bool {
		return hold.Code == string(sweep.CodeNotAccepted)
	})
	if len(own) > 0 {
		item.Holds = own
	}
}
