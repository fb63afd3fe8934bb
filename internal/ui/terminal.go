// Package ui holds the full-screen parts: the dashboard and the picker.
//
// Every string that it draws goes through fit or wrap, which make it safe, and is only then styled.
package ui

import (
	"context"
	"errors"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// ErrNoTerminal is returned when there is nobody to draw for.
var ErrNoTerminal = errors.New("this needs a terminal")

// Interactive reports that a person can be asked.
func Interactive() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// run draws on standard error, which leaves standard output for a result.
func run(ctx context.Context, model tea.Model) error {
	if !Interactive() || os.Getenv("TERM") == "dumb" {
		return ErrNoTerminal
	}
	_, err := tea.NewProgram(model, tea.WithContext(ctx), tea.WithOutput(os.Stderr), tea.WithoutSignalHandler()).Run()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// size is the terminal's.
type size struct{ width, height int }

func (s size) view(lines []string) tea.View {
	view := tea.NewView(strings.Join(lines[:min(len(lines), s.height)], "\n"))
	view.AltScreen = true
	return view
}

const reverse display.Style = "7"

// paint styles text that is already safe. Bubble Tea takes the colours out where they are not wanted.
func paint(style display.Style, text string) string {
	if style == display.Plain {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

func safe(text string) string { return display.Safe(strings.ReplaceAll(text, "\t", "    ")) }

func widthOf(text string) int { return ansi.StringWidth(safe(text)) }

// fit makes text safe, and exactly width cells wide.
func fit(text string, width int) string {
	if width <= 0 {
		return ""
	}
	const bytesPerCell = 32 // a minified file's line is not worth measuring in full
	text = ansi.Truncate(safe(text[:min(len(text), width*bytesPerCell)]), width, "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

// wrap makes text safe, and breaks it into lines of at most width cells.
func wrap(text string, width int) (lines []string) {
	for line := range strings.Lines(text) {
		line = safe(strings.TrimRight(line, "\r\n"))
		if ansi.StringWidth(line) <= width {
			lines = append(lines, line)
			continue
		}
		for _, part := range display.WrapWords(line, width) {
			lines = append(lines, strings.Split(ansi.Hardwrap(part, max(width, 1), true), "\n")...)
		}
	}
	return lines
}

// padded returns exactly height lines.
func padded(lines []string, width, height int) []string {
	for len(lines) < height {
		lines = append(lines, fit("", width))
	}
	return lines[:max(height, 0)]
}
