package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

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
func (s *workSurvey) measureChanges(ctx context.Context, entries []sweep.Entry) map[string]*report.ChangeSize {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry sweep.Entry) bool {
		return s.local[keyOf(entry)].hasWork()
	})
	tips := convert(entries, func(entry sweep.Entry) string { return entry.Tip })
	bases := convert(entries, func(entry sweep.Entry) string { return entry.BaseTip })
	for _, local := range s.local {
		bases = append(bases, local.base.ID)
	}
	// With several bases, a commit that any of them has is not the entry's own.
	unlanded, err := s.manager.Repo.Beyond(ctx, tips, bases)
	if err != nil {
		return nil
	}
	spans := make([]git.Span, len(entries))
	commits := make([]int, len(entries))
	for i, entry := range entries {
		own := git.Reached(unlanded, entry.Tip)
		mergeBase := cmp.Or(s.local[keyOf(entry)].verdict.MergeBase, entry.Landed.MergeBase)
		spans[i] = git.Span{From: mergeBase, To: entry.Tip}
		commits[i] = len(own)
		if fork := s.forkOf(entry); slices.Contains(own, fork) {
			spans[i].From = s.manager.Repo.JoinStarts(ctx, fork, mergeBase)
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
