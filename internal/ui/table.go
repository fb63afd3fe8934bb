package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// column is one of those after the name.
type column struct {
	title string
	right bool
	cell  func(*row) (string, display.Style)
	width int
}

var stateStyles = map[string]display.Style{
	report.Live:     display.Green,
	report.Grace:    display.Cyan,
	report.Held:     display.Yellow,
	report.Reapable: display.Red,
}

func (b *board) columns() []column {
	return []column{
		{title: "STATE", cell: stateOf},
		{title: "AGENT", cell: b.agentStatus},
		{title: "↑ ↓", cell: b.aheadBehind},
		{title: "±", right: true, cell: func(r *row) (string, display.Style) {
			return nonZero("", b.facts.details[r.Key].changes), display.Yellow
		}},
		{title: "CONFLICTS", cell: conflictsOf},
		{title: "PR", cell: func(r *row) (string, display.Style) { return r.pull(), display.Plain }},
		{title: "VERDICT", cell: func(r *row) (string, display.Style) { return r.Verdict, display.Plain }},
		{title: "DISK", right: true, cell: b.diskUse},
		{title: "AGE", right: true, cell: func(r *row) (string, display.Style) {
			return strings.TrimPrefix(display.Age(r.Active, time.Now()), "?"), display.Faint
		}},
	}
}

const inReview = "review"

// stateOf never shows work that is in review as something to remove.
func stateOf(r *row) (string, display.Style) {
	if r.Work.Stage == report.InReview && r.State != report.Live {
		return inReview, display.Cyan
	}
	return r.State, stateStyles[r.State]
}

func conflictsOf(r *row) (string, display.Style) {
	others := r.Work.ConflictsWith
	if len(others) == 0 {
		return "", display.Plain
	}
	return others[0] + nonZero(" +", len(others)-1), display.Red
}

func nonZero(prefix string, n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprint(prefix, n)
}

func (b *board) aheadBehind(r *row) (string, display.Style) {
	d := b.facts.details[r.Key]
	return strings.TrimSpace(nonZero("↑", d.ahead) + " " + nonZero("↓", d.behind)), display.Plain
}

func (b *board) diskUse(r *row) (string, display.Style) {
	if size, known := b.facts.sizes[r.Worktree]; known {
		return display.Size(size.bytes), display.Plain
	}
	return "", display.Plain
}

const markWidth = 4

// fitColumns leaves out the columns that are empty, and then the last ones until the names have room.
func fitColumns(columns []column, rows []*row, width int) (fitted []column, nameWidth, gap int) {
	for _, c := range columns {
		for _, r := range rows {
			text, _ := c.cell(r)
			c.width = max(c.width, widthOf(text))
		}
		if c.width > 0 {
			c.width = max(c.width, widthOf(c.title))
			fitted = append(fitted, c)
		}
	}
	longest := len("NAME")
	for _, r := range rows {
		longest = max(longest, widthOf(r.Label))
	}
	for gap = 2; ; {
		nameWidth = width - markWidth
		for _, c := range fitted {
			nameWidth -= c.width + gap
		}
		switch {
		case nameWidth < min(longest, 24) && gap == 2:
			gap = 1
		case nameWidth < min(longest, 20) && len(fitted) > 1:
			fitted = fitted[:len(fitted)-1]
		default:
			return fitted, min(nameWidth, longest+2), gap
		}
	}
}

func (b *board) tableView(area size) []string {
	rows := b.onScreen()
	columns, nameWidth, gap := fitColumns(b.columns(), rows, area.width)
	line := func(mark, name string, whole display.Style, cell func(column) (string, display.Style)) string {
		text := fit(mark, markWidth) + fit(name, nameWidth)
		used := markWidth + max(nameWidth, 0)
		for _, c := range columns {
			value, style := cell(c)
			if c.right {
				value = strings.Repeat(" ", max(c.width-widthOf(value), 0)) + value
			}
			if whole != display.Plain {
				style = display.Plain
			}
			text += fit("", gap) + paint(style, fit(value, c.width))
			used += gap + c.width
		}
		return paint(whole, text+fit("", area.width-used))
	}
	title := func(c column) (string, display.Style) { return c.title, display.Plain }
	lines := []string{line("", "NAME", display.Faint, title)}
	for _, r := range rows {
		style := display.Plain
		if r == b.current() {
			style = reverse
		}
		cell := func(c column) (string, display.Style) { return c.cell(r) }
		lines = append(lines, line(b.marks(r), r.Label, style, cell))
	}
	if len(rows) == 0 && b.filter.text != "" {
		lines = append(lines, fit("    Nothing matches. Esc clears the filter.", area.width))
	}
	return padded(slices.Clip(lines), area.width, area.height)
}

// marks says without colour where the cursor is, what is selected, and what needs a person.
func (b *board) marks(r *row) string {
	marks := []byte("   ")
	for i, on := range []bool{r == b.current(), b.selected[r.Key], b.urgencyOf(r) <= stuck} {
		if on {
			marks[i] = ">*!"[i]
		}
	}
	return string(marks)
}
