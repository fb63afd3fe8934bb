package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ReflogEntry is one change of a ref.
type ReflogEntry struct {
	ID      string
	Time    time.Time
	Message string
}

// Reflogs returns the reflog of each of the refs that has one, newest entry first.
func (r *Repo) Reflogs(ctx context.Context, refs []string) (map[string][]ReflogEntry, error) {
	logs := map[string][]ReflogEntry{}
	// Git merges the logs that it is given by scanning all of them for each entry.
	const batch = 1000
	for some := range slices.Chunk(refs, batch) {
		out, err := r.Git("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
			"--date=unix", "-z", "--format=%H %gD %gs", "--stdin").StdinLines(some).Output(ctx)
		if err != nil {
			return nil, err
		}
		if err := parseReflogs(out, logs); err != nil {
			return nil, err
		}
	}
	return logs, nil
}

func parseReflogs(out []byte, logs map[string][]ReflogEntry) error {
	for _, record := range splitNUL(out) {
		id, rest, _ := strings.Cut(record, " ")
		selector, message, _ := strings.Cut(rest, " ")
		ref, stamp, _ := strings.Cut(selector, "@{")
		seconds, err := strconv.ParseInt(strings.TrimSuffix(stamp, "}"), 10, 64)
		if err != nil || !IsID(id) {
			return fmt.Errorf("git log: unexpected reflog entry %q", record)
		}
		logs[ref] = append(logs[ref], ReflogEntry{ID: id, Time: time.Unix(seconds, 0), Message: message})
	}
	return nil
}

// OnlyMoved reports that a branch's reflog goes back to its making at start, and has no commit.
func OnlyMoved(reflog []ReflogEntry, start string) bool {
	return len(reflog) > 0 && reflog[len(reflog)-1].ID == start && !slices.ContainsFunc(reflog, ReflogEntry.MadeCommit)
}

// ByUpdate reports that `git shepherd update` made the entry, so it is no sign that anyone is at work.
func (e ReflogEntry) ByUpdate() bool { return strings.HasPrefix(e.Message, RebaseAction) }

// MadeCommit reports that the entry records a new commit, and not just a move.
func (e ReflogEntry) MadeCommit() bool {
	for _, action := range []string{"commit", "cherry-pick", "revert", "am:"} {
		if strings.HasPrefix(e.Message, action) {
			return true
		}
	}
	return false
}
