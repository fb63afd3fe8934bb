package lines

import "github.com/sergi/go-diff/diffmatchpatch"

// maxDiffLines bounds the two spans of unmarkSharedLines together, since its time is quadratic at worst.
const maxDiffLines = 10_000

// unmarkSharedLines marks as unchanged the lines that two changed spans share, by
// Myers's method. Git uses that too where the histogram method does not serve.
func unmarkSharedLines(a file, inA span, b file, inB span) {
	// The differ compares runes, and a line's own number may not be a valid rune.
	runes := map[int32]rune{}
	encode := func(lines []int32) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if runes[line] == 0 {
				runes[line] = rune(len(runes) + 1)
			}
			encoded[i] = runes[line]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a verdict must not depend on the machine's load
	parts := differ.DiffMainRunes(encode(a.lines[inA.start:inA.end]), encode(b.lines[inB.start:inB.end]), false)

	atA := inA.start
	atB := inB.start
	for _, part := range parts {
		for range part.Text {
			switch part.Type {
			case diffmatchpatch.DiffDelete:
				atA++
			case diffmatchpatch.DiffInsert:
				atB++
			case diffmatchpatch.DiffEqual:
				a.changed[atA] = false
				b.changed[atB] = false
				atA++
				atB++
			}
		}
	}
}
