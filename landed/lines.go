package landed

import (
	"bytes"
	"strings"
)

// lineTable numbers distinct lines, so that files compare as slices of numbers.
type lineTable struct {
	numbers map[string]int32
	lines   []string
	// first is the text that the table was made for, and seenAt where each line first is in it.
	first  []int32
	seenAt []int32
}

func newLineTable(text []byte) *lineTable {
	n := bytes.Count(text, []byte{'\n'}) + 1
	t := &lineTable{numbers: make(map[string]int32, n), lines: make([]string, 0, n), first: make([]int32, 0, n), seenAt: make([]int32, 0, n)}
	for line := range strings.Lines(string(text)) {
		number := t.intern(line)
		if int(number) == len(t.seenAt) {
			t.seenAt = append(t.seenAt, int32(len(t.first)))
		}
		t.first = append(t.first, number)
	}
	return t
}

func (t *lineTable) intern(line string) int32 {
	number, known := t.numbers[line]
	if !known {
		number = int32(len(t.lines))
		t.numbers[line], t.lines = number, append(t.lines, line)
	}
	return number
}

// number reads an edit of the first text. Most of its lines go on as that text does, and need no hashing.
func (t *lineTable) number(text []byte) []int32 {
	file := make([]int32, 0, len(t.first)+16)
	expected := 0
	for line := range strings.Lines(string(text)) {
		if expected < len(t.first) && t.lines[t.first[expected]] == line {
			file = append(file, t.first[expected])
			expected++
			continue
		}
		number := t.intern(line)
		if file = append(file, number); int(number) < len(t.seenAt) {
			expected = int(t.seenAt[number]) + 1
		}
	}
	return file
}

func (t *lineTable) write(text []byte, file []int32) []byte {
	for _, n := range file {
		text = append(text, t.lines[n]...)
	}
	return text
}

func (t *lineTable) size(file []int32) (size int64) {
	for _, n := range file {
		size += int64(len(t.lines[n]))
	}
	return size
}
