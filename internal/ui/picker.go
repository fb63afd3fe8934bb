package ui

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// Choice is one line of a Picker.
type Choice struct{ Name, Age, Detail string }

// Picker asks for one of some choices, or for several. Typing filters them by name.
type Picker struct {
	Title   string
	Choices []Choice
	// Several lets the user tick any number. None is ticked at first.
	Several bool
}

// Run returns the indexes of what was picked. There are none if the user backs out.
func (p Picker) Run(ctx context.Context) ([]int, error) {
	m := &picking{Picker: p, ticked: make([]bool, len(p.Choices))}
	for _, choice := range p.Choices {
		m.nameWidth = max(m.nameWidth, widthOf(choice.Name))
	}
	m.applyFilter()
	err := run(ctx, m)
	return m.picked, err
}

type picking struct {
	Picker
	size
	filter    input
	cursor    cursor
	nameWidth int
	shown     []int
	ticked    []bool
	picked    []int
}

func (m *picking) Init() tea.Cmd { return nil }

func (m *picking) applyFilter() {
	matches := m.filter.matcher()
	m.shown = nil
	m.cursor = cursor{}
	for i, choice := range m.Choices {
		if matches(choice.Name) {
			m.shown = append(m.shown, i)
		}
	}
}

func (m *picking) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if resized, ok := msg.(tea.WindowSizeMsg); ok {
		m.size = size{width: resized.Width, height: resized.Height}
	}
	key := ""
	if pressed, ok := msg.(tea.KeyPressMsg); ok {
		key = pressed.String()
	}
	switch before := m.filter.text; {
	case key == "esc" || key == "ctrl+c":
		return m, tea.Quit
	case key == "enter":
		m.picked = m.chosen()
		if len(m.picked) > 0 {
			return m, tea.Quit
		}
	case m.cursor.move(key, len(m.shown), m.height-3):
	case m.Several && (key == "space" || key == "tab") && len(m.shown) > 0:
		m.ticked[m.shown[m.cursor.at]] = !m.ticked[m.shown[m.cursor.at]]
		m.cursor.move("down", len(m.shown), 0)
	case m.Several && key == "ctrl+a":
		tick := slices.ContainsFunc(m.shown, func(i int) bool { return !m.ticked[i] })
		for _, i := range m.shown {
			m.ticked[i] = tick
		}
	default:
		m.filter.edit(msg)
		if m.filter.text != before {
			m.applyFilter()
		}
	}
	return m, nil
}

func (m *picking) chosen() (picked []int) {
	if !m.Several && len(m.shown) > 0 {
		return []int{m.shown[m.cursor.at]}
	}
	for i, ticked := range m.ticked {
		if ticked {
			picked = append(picked, i)
		}
	}
	return picked
}

func (m *picking) View() tea.View {
	lines := []string{m.filter.view(m.Title+": ", m.width)}
	from, to := m.cursor.window(len(m.shown), m.height-2)
	for at := from; at < to; at++ {
		lines = append(lines, m.line(at))
	}
	help := "type to filter · ↑↓ move · enter pick · esc leave"
	if m.Several {
		help = fmt.Sprintf("%d of %d ticked · space tick · ctrl+a all · enter go ahead · esc leave",
			len(m.chosen()), len(m.Choices))
	}
	return m.view(append(padded(lines, m.width, m.height-1), paint(display.Faint, fit(help, m.width))))
}

// line draws the choice at a place among those that are shown.
func (m *picking) line(at int) string {
	mark := "  "
	style := display.Plain
	if at == m.cursor.at {
		mark = "> "
		style = reverse
	}
	switch {
	case m.ticked[m.shown[at]]:
		mark += "[x] "
	case m.Several:
		mark += "[ ] "
	}
	choice := m.Choices[m.shown[at]]
	name := fit(choice.Name, min(m.nameWidth, m.width/2))
	return paint(style, fit(fmt.Sprintf("%s%s  %4s  %s", mark, name, choice.Age, choice.Detail), m.width))
}
