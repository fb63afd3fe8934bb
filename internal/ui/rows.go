package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// row is a session or a branch. It is not changed once made, so background work may read it.
type row struct {
	sweep.Entry
	// key names it to a command, and can mean nothing else.
	key, label string
	// unready is why its set-up failed.
	unready error
	// agent is the kind of its agent in herdr, if it has one.
	agent string
}

// Key returns the name of an entry that no other entry answers to.
func Key(e sweep.Entry) string {
	switch {
	case e.Session == nil:
		return git.Heads + e.Branch
	case e.Session.Clone == "":
		return e.Session.ID
	}
	return e.Session.FullID()
}

func (r *row) ownSession() bool { return r.Session != nil && !r.Session.Foreign }

func (r *row) verdict() string {
	switch {
	case r.State == "" || r.Tip == "" || r.Has(sweep.CodeProtected):
		return ""
	case r.Empty:
		return "empty"
	}
	return report.Shown(r.Entry).Verdict.String()
}

func (r *row) pull() string {
	if r.Session == nil || r.Session.Flags.Pull.Number == 0 {
		return ""
	}
	return fmt.Sprintf("#%d %s", r.Session.Flags.Pull.Number, r.Session.Flags.Pull.State)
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
	case r.Has(sweep.CodeProtected) || r.Session != nil && r.Session.Foreign:
		return untouchable
	case b.statusOf(r) == herdr.Blocked:
		return asking
	case b.statusOf(r) == herdr.Done && !r.Session.Flags.Ready:
		return waiting
	case r.unready != nil || r.Has(fleet.CodeUsageLimit) || r.Session != nil && r.State == sweep.Held:
		return stuck
	case r.State == sweep.Live:
		return working
	case r.State == sweep.Reapable:
		return spent
	case r.Session != nil:
		return resting
	}
	return kept
}

func (b *board) setRows(rows []*row) {
	b.rows = rows
	present := make(map[string]bool, len(rows))
	for _, r := range rows {
		present[r.key] = true
	}
	maps.DeleteFunc(b.selected, func(key string, _ bool) bool { return !present[key] })
	maps.DeleteFunc(b.facts.details, func(key string, _ detail) bool { return !present[key] })
	b.arrange()
}

// arrange filters and sorts the rows. The cursor stays on its row: a key that is
// pressed during a refresh must not hit another.
func (b *board) arrange() {
	current, matches := b.current(), b.filter.matcher()
	type ranked struct {
		*row
		urgency urgency
	}
	var order []ranked
	for _, r := range b.rows {
		if b.filter.text == "" || matches(strings.Join([]string{r.label, r.Branch, string(r.State), r.verdict(), r.agent, string(b.statusOf(r)), r.pull()}, " ")) {
			order = append(order, ranked{r, b.urgencyOf(r)})
		}
	}
	isBranch := map[bool]int{true: 1}
	slices.SortStableFunc(order, func(x, y ranked) int {
		if x.Session != nil && y.Session != nil { // by birth, so that busy sessions do not swap places
			return cmp.Or(cmp.Compare(x.urgency, y.urgency), y.Session.Created.Compare(x.Session.Created))
		}
		return cmp.Or(cmp.Compare(x.urgency, y.urgency), cmp.Compare(isBranch[x.Session == nil], isBranch[y.Session == nil]), y.Active.Compare(x.Active))
	})
	b.shown = b.shown[:0]
	for i, r := range order {
		if b.shown = append(b.shown, r.row); b.steered && current != nil && r.key == current.key {
			b.cursor.at = i
		}
	}
	b.cursor.at = max(min(b.cursor.at, len(b.shown)-1), 0)
}

// selection returns the selected rows, but for those that the filter hides.
func (b *board) selection() (rows []*row) {
	for _, r := range b.shown {
		if b.selected[r.key] {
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
