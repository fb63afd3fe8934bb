package display

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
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
	const narrowest = 12
	t := Table{printer: p}
	for _, row := range rows {
		for i, cell := range row {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			t.widths[i] = max(t.widths[i], ansi.StringWidth(Safe(cell.Text)))
		}
	}
	for last := len(t.widths) - 1; p.Width > 0 && last > 0; {
		used, widest := 2, 0
		for i, width := range t.widths[:last] {
			if used += width + 2; width > t.widths[widest] {
				widest = i
			}
		}
		if p.Width-used >= min(t.widths[last], p.Width/2) || t.widths[widest] <= narrowest {
			break
		}
		t.widths[widest]--
	}
	return t
}

// Print writes rows, one line each.
func (t Table) Print(rows ...[]Cell) {
	p := t.printer
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if t.widths[i] == 0 {
				continue
			}
			text := Safe(cell.Text)
			if p.Width > 0 {
				text = ansi.Truncate(text, t.widths[i], "…")
			}
			if gap := strings.Repeat(" ", max(t.widths[i]-ansi.StringWidth(text), 0)); cell.Right {
				line += "  " + gap + p.paint(cell.Style, text)
			} else {
				line += "  " + p.paint(cell.Style, text) + gap
			}
		}
		if line = strings.TrimRight(line, " "); p.Width > 0 {
			line = ansi.Truncate(line, p.Width, "…")
		}
		fmt.Fprintln(p.out, line)
	}
}
