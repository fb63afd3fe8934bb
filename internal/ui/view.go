package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// layout divides what lies between the first line and the last.
type layout struct {
	table, pane size
	sideBySide  bool
}

func (b *board) layout() layout {
	const wide, narrowestTable, widestTable = 144, 92, 110
	body := size{width: b.width, height: max(b.height-2, 0)}
	switch {
	case b.pane.zoomed:
		return layout{pane: body}
	case b.width >= wide:
		width := min(max(b.width/2, narrowestTable), widestTable)
		return layout{
			table:      size{width: width, height: body.height},
			pane:       size{width: b.width - width - 2, height: body.height},
			sideBySide: true,
		}
	}
	height := min(max(len(b.rows), 2)+1, body.height*3/5)
	return layout{
		table: size{width: b.width, height: height},
		pane:  size{width: b.width, height: body.height - height},
	}
}

func (b *board) View() tea.View {
	const narrowest, lowest = 30, 8
	if b.width < narrowest || b.height < lowest {
		return b.view([]string{fit("Too small; q quits.", b.width)})
	}
	var body []string
	switch l := b.layout(); {
	case b.notice != nil:
		body = b.notice.view(size{width: b.width, height: b.height - 2})
	case l.sideBySide:
		body = b.tableView(l.table)
		for i, line := range b.pane.view(l.pane) {
			body[i] += "  " + line
		}
	default:
		body = append(b.tableView(l.table), b.pane.view(l.pane)...)
	}
	header := paint(display.Bold, fit(b.summary(), b.width))
	return b.view(slices.Concat([]string{header}, body, []string{b.footer()}))
}

func (b *board) summary() string {
	if !b.judged {
		return "git shepherd · reading the repository…"
	}
	states := map[string]int{}
	needy := 0
	for _, r := range b.rows {
		state, _ := stateOf(r)
		states[state]++
		if b.urgencyOf(r) <= stuck {
			needy++
		}
	}
	counts := fmt.Sprintf("%d live, %d in grace, %d held, %d reapable",
		states[report.Live], states[report.Grace], states[report.Held], states[report.Reapable])
	parts := []string{counts, b.snapshot.Base}
	lead := func(when bool, format string, args ...any) {
		if when {
			parts = slices.Insert(parts, 0, fmt.Sprintf(format, args...))
		}
	}
	lead(states[inReview] > 0, "%d in review", states[inReview])
	lead(needy > 0, "%d for you", needy)
	lead(b.filter.text != "", "/%s: %d", b.filter.text, len(b.shown))
	selected := len(b.selection())
	lead(selected > 0, "%d selected", selected)
	return strings.Join(parts, " · ")
}

// The keys that the footer offers.
const (
	usualKeys = "enter go · tab pane · / filter · space select · n new · r reap · ? keys · q quit"
	agentKeys = "enter go · tab pane · a attach · m message · H halt · N new · ? keys · q quit"
)

func (b *board) footer() string {
	switch {
	case b.prompt != nil:
		return b.prompt.input.view(b.prompt.label, b.width)
	case b.notice != nil && b.notice.question != "":
		return paint(reverse, fit(b.notice.question+" y yes · ↑↓ scroll · other keys: no", b.width))
	case b.notice != nil:
		return paint(reverse, fit("any key goes back · ↑↓ scroll", b.width))
	case b.dropped != "":
		return paint(display.Yellow, fit(b.dropped, b.width))
	case b.running != "":
		return fit(b.running+"…", b.width)
	case b.problem != nil:
		return paint(display.Red, fit("Out of date: "+b.problem.Error(), b.width))
	case b.status != "":
		return fit(b.status, b.width)
	case b.agentProblem != nil:
		return paint(display.Red, fit("The agents' status is not known: "+b.agentProblem.Error(), b.width))
	case b.current() != nil && b.current().Agent != "":
		return paint(display.Faint, fit(agentKeys, b.width))
	}
	return paint(display.Faint, fit(usualKeys, b.width))
}

// notice is text that covers the table until a key is pressed.
type notice struct {
	text string
	// If it asks a question, "y" calls agreed.
	question string
	agreed   func() tea.Cmd
	scroll   cursor
	length   int
}

func (n *notice) view(area size) []string {
	lines := wrap("\n"+n.text, area.width)
	n.length = max(len(lines)-area.height+1, 1)
	return padded(lines[min(n.scroll.at, n.length-1):], area.width, area.height)
}
