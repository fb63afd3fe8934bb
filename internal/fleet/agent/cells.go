package agent

import (
	"image/color"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// cell is one character on a screen, with the styles that carry meaning.
type cell struct {
	text             string
	faint, reversed  bool
	coloured, shaded bool // it has a foreground, a background
}

type row []cell

// String returns the row's text, without trailing blanks.
func (r row) String() string {
	var text strings.Builder
	for _, c := range r {
		text.WriteString(c.text)
	}
	return strings.TrimRightFunc(text.String(), unicode.IsSpace)
}

// lines returns the text of the rows that are not blank.
func lines(rows []row) []string {
	var texts []string
	for _, r := range rows {
		if text := r.String(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// parseRows reads styled text. A style lasts from one row into the next.
func parseRows(styled string) []row {
	rows := []row{nil}
	var pen cell
	parser := ansi.NewParser()
	parser.SetDataSize(1024) // the text of hyperlinks and titles is of no interest
	parser.SetHandler(ansi.Handler{
		Print: func(r rune) {
			pen.text = string(r)
			rows[len(rows)-1] = append(rows[len(rows)-1], pen)
		},
		Execute: func(b byte) {
			if b == '\n' {
				rows = append(rows, nil)
			}
		},
		HandleCsi: func(cmd ansi.Cmd, params ansi.Params) {
			if cmd == 'm' {
				pen.style(params)
			}
		},
	})
	for i := range len(styled) {
		parser.Advance(styled[i])
	}
	return rows
}

// style applies one SGR sequence.
func (c *cell) style(params ansi.Params) {
	if len(params) == 0 {
		*c = cell{}
	}
	for i := 0; i < len(params); i++ {
		code := params[i].Param(0)
		switch code / 10 {
		case 3, 9:
			c.coloured = code != 39
		case 4, 10:
			c.shaded = code != 49
		}
		switch code {
		case 0:
			*c = cell{}
		case 2:
			c.faint = true
		case 22:
			c.faint = false
		case 7:
			c.reversed = true
		case 27:
			c.reversed = false
		case 38, 48, 58: // the 2 or 7 in a colour is no style
			var ignored color.Color
			i += max(ansi.ReadStyleColor(params[i:], &ignored), 1) - 1
		}
		for i < len(params)-1 && params[i].HasMore() { // nor is the 2 in 4:2
			i++
		}
	}
}
