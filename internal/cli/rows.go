package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// A group of more than foldOver rows shows only its first foldTo.
const (
	foldOver = 15
	foldTo   = 10
)

// group is a titled list of rows.
type group struct {
	title string
	style display.Style
	rows  [][]display.Cell
	// kinds says what each row is, to sum up those that are folded away. It may be nil.
	kinds []string
	// advice is a line under the rows. It may be empty.
	advice string
}

// shown returns how many of the group's rows are printed.
func (g group) shown(full bool) int {
	if full || len(g.rows) <= foldOver {
		return len(g.rows)
	}
	return foldTo
}

// printGroups prints the groups that have rows, with their columns lined up.
func (p *program) printGroups(full bool, groups ...group) {
	var visible [][]display.Cell
	for _, g := range groups {
		visible = append(visible, g.rows[:g.shown(full)]...)
	}
	table := p.out.Table(visible)
	for _, g := range groups {
		if len(g.rows) == 0 {
			continue
		}
		shown := g.shown(full)
		p.out.Styled(g.style, "%s (%d)", g.title, len(g.rows))
		table.Print(g.rows[:shown]...)
		if hidden := len(g.rows) - shown; hidden > 0 {
			hiddenKinds := g.kinds[min(shown, len(g.kinds)):]
			text := fmt.Sprintf("… %d more (--full shows them)%s", hidden, tally(hiddenKinds))
			summary := [][]display.Cell{{{Text: text, Style: display.Faint}}}
			p.out.Table(summary).Print(summary...)
		}
		if g.advice != "" {
			p.out.Styled(display.Faint, "  %s", g.advice)
		}
		p.out.Line("")
	}
}

// tally counts words, commonest first, as the end of a sentence: ": 3 held, 1 live".
func tally(kinds []string) string {
	if len(kinds) == 0 {
		return ""
	}
	counts := map[string]int{}
	for _, kind := range kinds {
		counts[kind]++
	}
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	var parts []string
	for _, kind := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return ": " + strings.Join(parts, ", ")
}

// line is a session or a branch in a group.
type line struct {
	report.Row
	// size is nil if the worktree was not measured.
	size *int64
}

// compareRows puts sessions first, and then the most recent.
func compareRows(a, b report.Row) int {
	switch {
	case a.IsSession == b.IsSession:
		return b.Active.Compare(a.Active)
	case a.IsSession:
		return -1
	}
	return 1
}

func groupOf(title string, style display.Style, lines []line) group {
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b line) int { return compareRows(a.Row, b.Row) })
	g := group{title: title, style: style}
	now := time.Now()
	for _, l := range lines {
		g.rows = append(g.rows, row(l.Label, display.Age(l.Active, now), sizeOf(l.size), l.Reason))
		g.kinds = append(g.kinds, l.Kind)
	}
	return g
}

func row(name, age, size, reason string) []display.Cell {
	return []display.Cell{
		{Text: name},
		{Text: age, Style: display.Faint, Right: true},
		{Text: size, Right: true},
		{Text: reason},
	}
}

func sizeOf(bytes *int64) string {
	if bytes == nil {
		return ""
	}
	return display.Size(*bytes)
}

func totalSize(lines []line) int64 {
	var total int64
	for _, l := range lines {
		if l.size != nil {
			total += *l.size
		}
	}
	return total
}

// oneLine joins the lines of an error's text.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "; ") }
