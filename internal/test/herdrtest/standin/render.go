package standin

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Render rebuilds the last lines of a screen from its cells, as herdr does:
// with styles, rows end in CR LF and each style is a reset and one sequence an
// attribute. Zero lines means the viewport.
func Render(screen *vt.Emulator, lines int, styled bool) string {
	var drawn []string
	history := screen.ScrollbackLen()
	for y := max(0, history-lines); y < history; y++ {
		drawn = append(
			drawn,
			renderRow(screen.Width(), styled, func(x int) *uv.Cell { return screen.ScrollbackCellAt(x, y) }),
		)
	}
	for y := range screen.Height() {
		drawn = append(drawn, renderRow(screen.Width(), styled, func(x int) *uv.Cell { return screen.CellAt(x, y) }))
	}
	for len(drawn) > 0 && drawn[len(drawn)-1] == "" {
		drawn = drawn[:len(drawn)-1]
	}
	if lines > 0 {
		drawn = drawn[max(0, len(drawn)-lines):]
	}
	end := "\n"
	if styled {
		end = "\r\n"
	}
	return strings.Join(drawn, end) + end
}

func renderRow(width int, styled bool, cellAt func(x int) *uv.Cell) string {
	const reset = "\x1b[0m"
	var row strings.Builder
	var pen uv.Style
	for x := range width {
		cell := cellAt(x)
		if cell == nil {
			break
		}
		if styled && cell.Width > 0 && !cell.Style.Equal(&pen) {
			pen = cell.Style
			row.WriteString(reset + sequences(pen))
		}
		row.WriteString(cell.Content)
	}
	if !pen.IsZero() {
		row.WriteString(reset)
	}
	return strings.TrimRight(row.String(), " ")
}

func sequences(style uv.Style) string {
	var all string
	add := func(wanted bool, one ansi.Style) {
		if wanted {
			all += one.String()
		}
	}
	add(style.Attrs&uv.AttrBold != 0, ansi.Style{}.Bold())
	add(style.Attrs&uv.AttrFaint != 0, ansi.Style{}.Faint())
	add(style.Attrs&uv.AttrReverse != 0, ansi.Style{}.Reverse(true))
	add(style.Fg != nil, ansi.Style{}.ForegroundColor(style.Fg))
	add(style.Bg != nil, ansi.Style{}.BackgroundColor(style.Bg))
	return all
}
