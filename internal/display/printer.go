package display

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Style is the parameters of a terminal's colour sequence.
type Style string

// These are among the basic colours, which a theme keeps readable on any background.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Printer writes to one stream. Whatever it is given is made Safe.
type Printer struct {
	out *bufio.Writer
	// Width is the terminal's, or 0 for a pipe, where nothing is cut.
	Width  int
	colour bool
}

// NewPrinter fits and colours only if out is a terminal.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: bufio.NewWriter(out)}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.Width, _, _ = term.GetSize(int(file.Fd()))
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
}

// Flush writes what has been printed, and returns the first error in doing so.
func (p *Printer) Flush() error { return p.out.Flush() }

// Write passes bytes through as they are.
func (p *Printer) Write(data []byte) (int, error) { return p.out.Write(data) }

// JSON prints a document on one line. On a terminal it also escapes the controls that JSON allows in a string.
func (p *Printer) JSON(document any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	for _, c := range text.String() {
		if p.Width > 0 && c != '\n' && isUnsafe(c) {
			fmt.Fprintf(p.out, `\u%04x`, c)
		} else {
			_, _ = p.out.WriteRune(c) // Flush reports a failed write
		}
	}
	return nil
}

// Path prints a path: byte for byte for a script, and safely for a terminal.
func (p *Printer) Path(path string) {
	if p.Width > 0 {
		path = Safe(path)
	}
	fmt.Fprintln(p.out, path)
}

func (p *Printer) paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Line prints one line, which the terminal may wrap.
func (p *Printer) Line(format string, args ...any) { p.Styled(Plain, format, args...) }

// Wrapped is Line for a long sentence, which it breaks between words on a terminal.
func (p *Printer) Wrapped(format string, args ...any) {
	text := Safe(fmt.Sprintf(format, args...))
	if p.Width == 0 {
		p.Line("%s", text)
		return
	}
	for _, line := range WrapWords(text, p.Width) {
		p.Line("%s", line)
	}
}

// Styled is Line in a style.
func (p *Printer) Styled(style Style, format string, args ...any) {
	fmt.Fprintln(p.out, p.paint(style, escape(fmt.Sprintf(format, args...), "\t")))
}

// Cell is one field of a table.
type Cell struct {
	Text  string
	Style Style
	Right bool
}

// Table lines up rows, which may be printed in several groups.
type Table struct {
	printer *Printer
	widths  []int
}

// Table measures rows. On a terminal the last column gets at least half of the width.
func (p *Printer) Table(rows [][]Cell) Table {
	t := Table{printer: p}
	for _, row := range rows {
		for i, cell := range row {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			t.widths[i] = max(t.widths[i], ansi.StringWidth(Safe(cell.Text)))
		}
	}
	if p.Width > 0 && len(t.widths) > 1 {
		t.narrow()
	}
	return t
}

// columnGap stands before each column.
const columnGap = "  "

// narrow takes from the widest of the other columns until the last one has room.
func (t Table) narrow() {
	const narrowest = 12
	others := t.widths[:len(t.widths)-1]
	wanted := min(t.widths[len(others)], t.printer.Width/2)
	for {
		room := t.printer.Width - len(t.widths)*len(columnGap)
		for _, width := range others {
			room -= width
		}
		widest := slices.Index(others, slices.Max(others))
		if room >= wanted || others[widest] <= narrowest {
			return
		}
		others[widest]--
	}
}

// Print writes rows, one line each.
func (t Table) Print(rows ...[]Cell) {
	for _, row := range rows {
		var cells strings.Builder
		for i, cell := range row {
			if t.widths[i] > 0 {
				cells.WriteString(columnGap + t.padded(cell, t.widths[i]))
			}
		}
		line := strings.TrimRight(cells.String(), " ")
		if t.printer.Width > 0 {
			line = ansi.Truncate(line, t.printer.Width, "…")
		}
		fmt.Fprintln(t.printer.out, line)
	}
}

// padded returns a cell's text at the width of its column.
func (t Table) padded(cell Cell, width int) string {
	text := Safe(cell.Text)
	if t.printer.Width > 0 {
		text = ansi.Truncate(text, width, "…")
	}
	padding := strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
	if cell.Right {
		return padding + t.printer.paint(cell.Style, text)
	}
	return t.printer.paint(cell.Style, text) + padding
}
