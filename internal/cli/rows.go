package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// A group of more than foldOver rows shows only its first foldTo.
const foldOver, foldTo = 15, 10

// group is a titled list of rows.
type group struct {
	title string
	style display.Style
	rows  [][]display.Cell
	// kinds says what each row is, to sum up those that are folded away. It may be nil.
	kinds []string
}

// printGroups prints the groups that have rows, with their columns lined up.
func (p *program) printGroups(full bool, groups ...group) {
	shown := func(g group) int {
		if full || len(g.rows) <= foldOver {
			return len(g.rows)
		}
		return foldTo
	}
	var visible [][]display.Cell
	for _, g := range groups {
		visible = append(visible, g.rows[:shown(g)]...)
	}
	table := p.out.Table(visible)
	for _, g := range groups {
		if len(g.rows) == 0 {
			continue
		}
		p.out.Styled(g.style, "%s (%d)", g.title, len(g.rows))
		table.Print(g.rows[:shown(g)]...)
		if hidden := len(g.rows) - shown(g); hidden > 0 {
			summary := [][]display.Cell{{{Text: fmt.Sprintf("… %d more (--full shows them)%s", hidden, tally(g.kinds[min(shown(g), len(g.kinds)):])), Style: display.Faint}}}
			p.out.Table(summary).Print(summary...)
		}
		p.out.Line("")
	}
}

func tally(kinds []string) string {
	counts := map[string]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	var parts []string
	for _, kind := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return strings.TrimSuffix(": "+strings.Join(parts, ", "), ": ")
}

// entryGroup makes a row of each entry: sessions first, and then the most recent. Sizes may be nil.
func entryGroup(title string, style display.Style, entries []sweep.Entry, sizes map[string]int64) group {
	return notedGroup(title, style, entries, sizes, reason)
}

// notedGroup is entryGroup with its own last column.
func notedGroup(title string, style display.Style, entries []sweep.Entry, sizes map[string]int64, note func(sweep.Entry) string) group {
	entries = slices.Clone(entries)
	plain := func(e sweep.Entry) int {
		if e.Session == nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(entries, func(a, b sweep.Entry) int { return cmp.Or(plain(a)-plain(b), b.Active.Compare(a.Active)) })
	g, now := group{title: title, style: style}, time.Now()
	for _, e := range entries {
		g.rows = append(g.rows, row(label(e), display.Age(e.Active, now), sizeOf(sizes, e.Worktree), note(e)))
		g.kinds = append(g.kinds, kind(e))
	}
	return g
}

func row(name, age, size, reason string) []display.Cell {
	return []display.Cell{{Text: name}, {Text: age, Style: display.Faint, Right: true}, {Text: size, Right: true}, {Text: reason}}
}

func sizeOf(sizes map[string]int64, worktree string) string {
	if bytes, measured := sizes[worktree]; measured {
		return display.Size(bytes)
	}
	return ""
}

// label names an entry by what can be typed to mean it.
func label(e sweep.Entry) string {
	switch {
	case e.Session == nil:
		return e.Branch
	case e.Branch == "" || strings.Contains(e.Branch, e.Session.ID):
		return strings.TrimSpace(e.Session.ID + " " + e.Session.Name)
	}
	return e.Session.ID + " " + e.Branch
}

func kind(e sweep.Entry) string {
	switch {
	case e.Has(sweep.CodeNotLanded) && e.Holds[0].Code == sweep.CodeUnpushed:
		return string(sweep.CodeNotLanded)
	case len(e.Holds) > 0:
		return string(e.Holds[0].Code)
	case e.Empty || e.Tip == "":
		return "empty"
	case e.Landed.Verdict.Proved():
		return "landed"
	}
	return "not-landed"
}

const emptyInWords = "empty: it made no commit"

// reason says in one line why an entry has its state.
func reason(e sweep.Entry) string {
	if !e.FolderMissing {
		return reasonOfState(e)
	}
	return "its folder is missing; " + reasonOfState(e)
}

func reasonOfState(e sweep.Entry) string {
	var details []string
	for _, hold := range e.Holds {
		// Its unpushed commits have said this already.
		if hold.Code != sweep.CodeNotLanded || !e.Has(sweep.CodeUnpushed) {
			details = append(details, hold.Detail)
		}
	}
	switch {
	case len(details) > 1 && e.Holds[0].Code != sweep.CodeProtected && !e.Has(sweep.CodeOtherClone):
		return fmt.Sprintf("%s (+%d more)", details[0], len(details)-1)
	case len(details) > 0:
		return details[0]
	case e.Tip == "":
		return "it has no branch"
	case e.Empty:
		return emptyInWords
	case e.Landed.Verdict.Proved():
		return proofInWords(e.Landed, e.Base)
	case e.Unpushed == 0 && e.Landed.Verdict == landed.NotLanded:
		return "not landed, but a remote has every commit"
	}
	return display.Count(e.Unpushed, "commit") + " on no remote"
}

func proofInWords(r landed.Result, base string) string {
	switch {
	case r.Verdict == landed.Unknown:
		return r.Reason
	case r.Verdict == landed.NotLanded:
		return "its changes are not in " + base
	case r.Proof == landed.ByAncestor:
		return "all its commits are in " + base
	case r.Verdict == landed.Reverted:
		return "landed as " + git.Short(r.Witness) + ", taken back by " + git.Short(r.RevertedBy)
	case r.Verdict == landed.ChangedSince:
		return "landed as " + git.Short(r.Witness) + "; changed since"
	}
	return "landed in " + base + " as " + git.Short(r.Witness)
}
