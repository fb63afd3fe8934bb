package lines

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestDiffTurnsOldIntoNew(t *testing.T) {
	is := is.New(t)
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		c := randomCase(random)
		edit := Edit{Old: c.base, New: c.ours}
		text := slices.Collect(strings.Lines(edit.Old))
		tally := Tally{}
		for _, hunk := range Diff(edit) {
			end := hunk.NewStart + len(hunk.Removed)
			is.True(slices.Equal(text[hunk.NewStart:end], hunk.Removed))
			text = slices.Replace(text, hunk.NewStart, end, hunk.Added...)
			for _, line := range hunk.Removed {
				tally.countFirstLine(line, -1)
			}
			for _, line := range hunk.Added {
				tally.countFirstLine(line, +1)
			}
		}
		is.Equal(strings.Join(text, ""), edit.New)
		is.Equal(edit.Tally(), tally)
		is.Equal(edit.Fingerprint(), -Edit{Old: edit.New, New: edit.Old}.Fingerprint())
		is.Equal(edit.Fingerprint() == 0, len(tally) == 0)
	}
}

func TestSimilar(t *testing.T) {
	is := is.New(t)
	is.True(Edit{Old: "a\nb\nc\nd\n", New: "a\nb\nx\ny\n"}.Similar())
	is.True(!Edit{Old: "a\nb\nc\nd\n", New: "a\nx\ny\nz\n"}.Similar())
	is.True(!Edit{}.Similar())
}
