package ui

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// cursor is a place in a list, of which a window is shown.
type cursor struct{ at, top int }

// move follows a key that scrolls, and reports whether it was one.
func (c *cursor) move(key string, length, page int) bool {
	steps := map[string]int{
		"up": -1, "ctrl+p": -1, "pgup": -page, "home": -length,
		"down": 1, "ctrl+n": 1, "pgdown": page, "end": length,
	}
	step, known := steps[key]
	c.at = max(min(c.at+step, length-1), 0)
	return known
}

// window scrolls just enough to show the cursor, and returns the range to draw.
func (c *cursor) window(length, height int) (from, to int) {
	height = max(height, 1)
	c.at = max(min(c.at, length-1), 0)
	c.top = max(min(c.top, c.at, length-height), c.at-height+1, 0)
	return c.top, min(c.top+height, length)
}

// input is a line being typed. The text input of Bubbles searches PATH when the
// program starts, which every hook would pay for.
type input struct{ text string }

func (in *input) edit(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.PasteMsg:
		in.text += strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)
	case tea.KeyPressMsg:
		switch msg.String() {
		case "backspace", "ctrl+h":
			_, size := utf8.DecodeLastRuneInString(in.text)
			in.text = in.text[:len(in.text)-size]
		case "ctrl+w":
			in.text = in.text[:strings.LastIndex(strings.TrimRight(in.text, " "), " ")+1]
		case "ctrl+u":
			in.text = ""
		default:
			in.text += msg.Text
		}
	}
}

// view shows the end of the text, and a caret.
func (in *input) view(label string, width int) string {
	line := safe(label + in.text)
	if over := ansi.StringWidth(line) - (width - 1); over > 0 {
		line = ansi.TruncateLeft(line, over+2, "…") // a wide character that is cut in half stays
	}
	return line + paint(reverse, " ")
}

// matcher reports whether a text has every word that was typed, in any case.
func (in *input) matcher() func(text string) bool {
	words := strings.Fields(strings.ToLower(in.text))
	return func(text string) bool {
		for _, word := range words {
			if !strings.Contains(strings.ToLower(text), word) {
				return false
			}
		}
		return true
	}
}
