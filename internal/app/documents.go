package app

import (
	"time"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These fill the parts that many documents share.

// convert maps a list. It never returns nil, which JSON would write as null.
func convert[From, To any](list []From, to func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = to(item)
	}
	return converted
}

// orEmpty returns a copy of a list that is never nil.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// timestamp writes a time as RFC 3339, and the zero time as "".
func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// errorText returns "" for no error.
func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// namedOf identifies a session. The entry must have one.
func namedOf(entry sweep.Entry) report.Named {
	return report.Named{ID: entry.Session.ID, Name: entry.Session.Name, Branch: entry.Branch, Worktree: entry.Worktree}
}

func sessionOf(entry sweep.Entry) report.Session {
	return report.Session{Schema: report.Schema("session"), Named: namedOf(entry)}
}

// changeOf is one session's row in report.Changes.
func changeOf(entry sweep.Entry, changed bool, err error) report.Change {
	return report.Change{Named: namedOf(entry), Changed: changed && err == nil, Error: errorText(err)}
}

func itemOf(entry sweep.Entry) report.Item {
	item := report.Item{Branch: entry.Branch, Tip: entry.Tip, Worktree: entry.Worktree, Row: rowOf(entry)}
	if entry.Session != nil {
		item.Session = entry.Session.ID
	}
	return item
}

func holdsOf(entry sweep.Entry) []report.Hold {
	protectedBranch := entry.Session == nil && entry.Has(sweep.CodeProtected)
	return convert(entry.Holds, func(hold sweep.Hold) report.Hold {
		return report.Hold{
			Code:   string(hold.Code),
			Detail: hold.Detail,
			Remedy: hold.Remedy,
			Futile: protectedBranch && hold.Code != sweep.CodeProtected,
		}
	})
}

// shownResult returns an entry's verdict as people should see it.
func shownResult(entry sweep.Entry) landed.Result { return session.AsShown(entry.Landed, entry.Empty) }

// reapOf reports a sweep that was run on this clone.
func reapOf(outcome sweep.Outcome) report.Reap {
	return report.Reap{
		Schema:          report.Schema("reap"),
		Run:             outcome.Run,
		Reaped:          convert(outcome.Reaped, removedOf),
		Kept:            convert(outcome.Kept, keptOf),
		Failed:          convert(outcome.Failed, failedOf),
		Warnings:        convert(outcome.Warnings, errorText),
		MoreWithHistory: outcome.MoreWithHistory,
	}
}

func removedOf(entry sweep.Entry) report.Removed {
	return report.Removed{Item: itemOf(entry), Evidence: evidenceOf(shownResult(entry)), Request: entry.Request}
}

func keptOf(entry sweep.Entry) report.Kept {
	return report.Kept{
		Item:    itemOf(entry),
		State:   string(entry.State),
		Verdict: shownResult(entry).Verdict.String(),
		Holds:   holdsOf(entry),
	}
}

func failedOf(failure sweep.Failure) report.Failed {
	return report.Failed{Item: itemOf(failure.Entry), Error: failure.Err.Error()}
}
