package display

import (
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestWrappedBreaksBetweenWordsOnlyOnATerminal(t *testing.T) {
	for width, want := range map[int]string{0: "3 not landed, 1 locked\n", 14: "3 not landed,\n1 locked\n"} {
		is := is.New(t)
		var out strings.Builder
		printer := NewPrinter(&out)
		printer.Width = width
		printer.Wrapped("%d not landed, %d locked", 3, 1)
		is.NoErr(printer.Flush())
		is.Equal(out.String(), want)
	}
}
