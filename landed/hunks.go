package landed

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxHunkLines bounds a line diff, which is quadratic at worst.
const maxHunkLines = 10_000

// includesHunks reports whether the edit from wholeOld to wholeNew makes every
// hunk of the edit from partOld to partNew.
func includesHunks(wholeOld, wholeNew, partOld, partNew []byte) bool {
	wholeOld, wholeNew = trimCommon(wholeOld, wholeNew)
	partOld, partNew = trimCommon(partOld, partNew)
	// Most edits fail on the first line that part changes, without any diff.
	if !mentions(wholeOld, partOld, partNew) || !mentions(wholeNew, partNew, partOld) {
		return false
	}
	whole, part := hunkTexts(wholeOld, wholeNew), hunkTexts(partOld, partNew)
	return len(part) > 0 && !slices.ContainsFunc(part, func(h string) bool { return !slices.Contains(whole, h) })
}

// mentions reports false if text lacks the first line of edited, and that line is new to it.
func mentions(text, edited, before []byte) bool {
	line, _, _ := bytes.Cut(edited, []byte{'\n'})
	return bytes.Contains(before, line) || bytes.Contains(text, line)
}

// trimCommon drops the lines that two texts start and end with.
func trimCommon(a, b []byte) ([]byte, []byte) {
	head := 0
	for head < len(a) && head < len(b) && a[head] == b[head] {
		head++
	}
	head = bytes.LastIndexByte(a[:head], '\n') + 1
	a, b = a[head:], b[head:]
	tail, whole := 0, 0
	for ; ; tail++ {
		endA, endB := tail == len(a), tail == len(b)
		if (endA || a[len(a)-1-tail] == '\n') && (endB || b[len(b)-1-tail] == '\n') {
			whole = tail
		}
		if endA || endB || a[len(a)-1-tail] != b[len(b)-1-tail] {
			return a[:len(a)-whole], b[:len(b)-whole]
		}
	}
}

// hunkTexts describes each hunk by its sorted lines, which stay the same when it slides.
func hunkTexts(old, edited []byte) []string {
	if bytes.Count(old, []byte{'\n'})+bytes.Count(edited, []byte{'\n'}) > maxHunkLines {
		return nil
	}
	differ := newDiffer()
	a, b, table := differ.DiffLinesToRunes(string(old), string(edited))
	var hunks, lines []string
	for _, part := range append(differ.DiffMainRunes(a, b, false), diffmatchpatch.Diff{Type: diffmatchpatch.DiffEqual}) {
		if part.Type != diffmatchpatch.DiffEqual {
			for _, number := range part.Text {
				lines = append(lines, part.Type.String()+table[number])
			}
		} else if len(lines) > 0 {
			slices.Sort(lines)
			hunks, lines = append(hunks, strings.Join(lines, "\x00")), nil
		}
	}
	return hunks
}

func newDiffer() *diffmatchpatch.DiffMatchPatch {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a verdict must not depend on the machine's load
	return differ
}
