package lines

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// table numbers the distinct lines of a text and of its edits, so that they compare as slices of numbers.
// Numbering is most of a merge's cost, so tables are reused, and hash for themselves.
type table struct {
	lines []string // by number
	// slots is an open-addressed hash table. It holds one more than a line's number, or 0.
	slots []int32

	// original is the text that the table was made for, and numbers its lines.
	original string
	numbers  []int32
	// ends gives the offset at which each line of the original ends.
	ends []int
	// firstAt gives, by number, where a line first occurs in the original.
	firstAt []int32

	aligner aligner
}

var (
	tables   = sync.Pool{New: func() any { return new(table) }}
	hashSeed = maphash.MakeSeed()
)

// newTable returns a table with room for the lines of the edits. Release it.
func newTable(original string, edits ...string) *table {
	most := strings.Count(original, "\n") + 1
	for _, edit := range edits {
		most += strings.Count(edit, "\n") + 1
	}
	t := tables.Get().(*table)
	t.slots = zeroed(t.slots, 1<<bits.Len(uint(most+most/4)))
	t.original = original
	t.numbers = t.numbers[:0]
	t.ends = t.ends[:0]
	t.firstAt = t.firstAt[:0]

	end := 0
	for line := range strings.Lines(original) {
		number := t.number(line)
		if int(number) == len(t.firstAt) {
			t.firstAt = append(t.firstAt, int32(len(t.numbers)))
		}
		end += len(line)
		t.numbers = append(t.numbers, number)
		t.ends = append(t.ends, end)
	}
	return t
}

func (t *table) release() {
	clear(t.lines)
	t.lines = t.lines[:0]
	t.original = ""
	tables.Put(t)
}

// zeroed returns size zeros, in buffer if it has the room.
func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}

func (t *table) number(line string) int32 {
	mask := uint64(len(t.slots) - 1)
	for slot := maphash.String(hashSeed, line) & mask; ; slot = (slot + 1) & mask {
		if t.slots[slot] == 0 {
			t.lines = append(t.lines, line)
			t.slots[slot] = int32(len(t.lines))
		}
		if number := t.slots[slot] - 1; t.lines[number] == line {
			return number
		}
	}
}

// numberEdit numbers an edit of the original. Most of it goes on as the original
// does, and such stretches take their numbers from the original, with no hashing.
func (t *table) numberEdit(text string) []int32 {
	numbers := make([]int32, 0, strings.Count(text, "\n")+1)
	for text != "" {
		line := firstLine(text)
		text = text[len(line):]
		number := t.number(line)
		numbers = append(numbers, number)
		if int(number) >= len(t.firstAt) {
			continue
		}
		at := int(t.firstAt[number])
		same := text[:commonPrefix(text, t.original[t.ends[at]:])]
		same = same[:strings.LastIndexByte(same, '\n')+1]
		numbers = append(numbers, t.numbers[at+1:][:strings.Count(same, "\n")]...)
		text = text[len(same):]
	}
	return numbers
}

func (t *table) texts(numbers []int32) []string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = t.lines[number]
	}
	return texts
}

// firstLine returns the text's first line, with its ending.
func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// offset returns where a line of the original starts.
func (t *table) offset(line int) int {
	if line == 0 {
		return 0
	}
	return t.ends[line-1]
}
