package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// row is a session or a branch. It is not changed once made, so background work may read it.
type row struct{ report.BoardRow }

func (r *row) pull() string {
	if r.PullRequest == 0 {
		return ""
	}
	return fmt.Sprintf("#%d %s", r.PullRequest, r.PullRequestState)
}

// urgency orders the rows. Those up to stuck need a person.
type urgency int

const (
	asking urgency = iota
	waiting
	stuck
	working
	resting
	spent
	kept
	untouchable
)

func (b *board) urgencyOf(r *row) urgency {
	switch {
	case r.Untouchable:
		return untouchable
	case b.statusOf(r) == agentBlocked:
		return asking
	case b.statusOf(r) == agentWorking:
		return working
	case r.Work.Stage == report.Merged || r.Work.Stage == report.Stale:
		return spent
	case b.statusOf(r) == agentDone && !r.Ready:
		return waiting
	case r.Work.Stage == report.NeedsYou || b.statusOf(r) == agentInterrupted:
		return stuck
	case r.State == report.Live:
		return working
	case r.IsSession:
		return resting
	}
	return kept
}

// show puts a snapshot's rows on the board.
func (b *board) show(snapshot *app.Snapshot) {
	b.snapshot = snapshot
	rows := make([]*row, len(snapshot.Rows))
	for i, shown := range snapshot.Rows {
		rows[i] = &row{BoardRow: shown}
	}
	b.setRows(rows)
}

func (b *board) setRows(rows []*row) {
	b.rows = rows
	present := make(map[string]bool, len(rows))
	for _, r := range rows {
		present[r.Key] = true
	}
	maps.DeleteFunc(b.selected, func(key string, _ bool) bool { return !present[key] })
	maps.DeleteFunc(b.facts.details, func(key string, _ detail) bool { return !present[key] })
	b.arrange()
}

// arrange filters and sorts the rows. The cursor stays on its row: a key that is
// pressed during a refresh must not hit another.
func (b *board) arrange() {
	current := b.current()
	matches := b.filter.matcher()
	var order []rankedRow
	for _, r := range b.rows {
		if b.filter.text == "" || matches(b.searchText(r)) {
			order = append(order, rankedRow{row: r, urgency: b.urgencyOf(r)})
		}
	}
	slices.SortStableFunc(order, compareRows)
	b.shown = b.shown[:0]
	for i, r := range order {
		b.shown = append(b.shown, r.row)
		if b.steered && current != nil && r.Key == current.Key {
			b.cursor.at = i
		}
	}
	b.cursor.at = max(min(b.cursor.at, len(b.shown)-1), 0)
}

// searchText is what the filter looks in.
func (b *board) searchText(r *row) string {
	return strings.Join([]string{r.Label, r.Branch, r.State, r.Verdict, r.Agent, b.statusOf(r), r.pull()}, " ")
}

type rankedRow struct {
	*row
	urgency urgency
}

func compareRows(x, y rankedRow) int {
	switch {
	case x.urgency != y.urgency:
		return cmp.Compare(x.urgency, y.urgency)
	case x.IsSession && y.IsSession:
		// Sessions go by birth, so that busy ones do not swap places.
		return y.Created.Compare(x.Created)
	case x.IsSession:
		return -1
	case y.IsSession:
		return 1
	}
	return y.Active.Compare(x.Active)
}

// selection returns the selected rows, but for those that the filter hides.
func (b *board) selection() (rows []*row) {
	for _, r := range b.shown {
		if b.selected[r.Key] {
			rows = append(rows, r)
		}
	}
	return rows
}

// targets returns the selection or, if there is none, the current row.
func (b *board) targets() []*row {
	if rows := b.selection(); len(rows) > 0 {
		return rows
	}
	if r := b.current(); r != nil {
		return []*row{r}
	}
	return nil
}
