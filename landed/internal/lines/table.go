package lines

import "strings"

// table numbers the distinct lines of a text and of its edits, so that they compare as slices of numbers.
type table struct {
	numbers map[string]int32
	lines   []string // by number
	// original is the text that the table was made for.
	original []int32
	// firstAt gives, by number, where a line first occurs in original.
	firstAt []int32
}

func newTable(original string) *table {
	size := strings.Count(original, "\n") + 1
	t := &table{
		numbers:  make(map[string]int32, size),
		lines:    make([]string, 0, size),
		original: make([]int32, 0, size),
		firstAt:  make([]int32, 0, size),
	}
	for line := range strings.Lines(original) {
		number := t.number(line)
		if int(number) == len(t.firstAt) {
			t.firstAt = append(t.firstAt, int32(len(t.original)))
		}
		t.original = append(t.original, number)
	}
	return t
}

func (t *table) number(line string) int32 {
	number, known := t.numbers[line]
	if !known {
		number = int32(len(t.lines))
		t.numbers[line] = number
		t.lines = append(t.lines, line)
	}
	return number
}

// numberEdit numbers an edit of the original. Most of its lines continue as the
// original does, and those need no hashing.
func (t *table) numberEdit(text string) []int32 {
	numbers := make([]int32, 0, strings.Count(text, "\n")+1)
	expected := 0
	for line := range strings.Lines(text) {
		if expected < len(t.original) && t.lines[t.original[expected]] == line {
			numbers = append(numbers, t.original[expected])
			expected++
			continue
		}
		number := t.number(line)
		numbers = append(numbers, number)
		if int(number) < len(t.firstAt) {
			expected = int(t.firstAt[number]) + 1
		}
	}
	return numbers
}

func (t *table) text(numbers []int32) string {
	var text strings.Builder
	text.Grow(int(t.size(numbers)))
	for _, number := range numbers {
		text.WriteString(t.lines[number])
	}
	return text.String()
}

func (t *table) size(numbers []int32) int64 {
	var size int64
	for _, number := range numbers {
		size += int64(len(t.lines[number]))
	}
	return size
}
