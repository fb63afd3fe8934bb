package landed

import (
	"bytes"
	"slices"
)

// isBinary applies git's test. Git merges no binary file.
func isBinary(text []byte) bool { return bytes.IndexByte(text[:min(len(text), 8000)], 0) >= 0 }

// mergeLines makes a three-way merge. It is clean only where git's is, and then
// has the same result. An error means that git's result cannot be foreseen.
func mergeLines(base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	if isBinary(base) || isBinary(ours) || isBinary(theirs) {
		return nil, false, nil
	}
	table := newLineTable(base)
	old, left, right := table.first, table.number(ours), table.number(theirs)
	var sides [2]alignment
	for i, side := range [][]int32{left, right} {
		if sides[i], err = align(old, side, len(table.lines)); err != nil {
			return nil, false, err
		}
	}
	lines, clean := mergeHunks(old, [2][]hunk{sides[0][0], sides[1][0]})
	if later, cleanLater := mergeHunks(old, [2][]hunk{sides[0][1], sides[1][1]}); !clean || !cleanLater || !slices.Equal(lines, later) {
		return nil, false, nil
	}
	return table.write(make([]byte, 0, table.size(lines)), lines), true, nil
}

// mergeHunks makes both sides' hunks. Hunks that overlap or touch must be the same.
func mergeHunks(old []int32, sides [2][]hunk) (merged []int32, clean bool) {
	merged = make([]int32, 0, len(old))
	done := 0
	for len(sides[0])+len(sides[1]) > 0 {
		start, end, taken := nextRegion(&sides)
		lines := apply(old, start, end, taken[0])
		if len(taken[0]) == 0 {
			lines = apply(old, start, end, taken[1])
		} else if len(taken[1]) > 0 && !slices.EqualFunc(taken[0], taken[1], hunk.equal) {
			return nil, false
		}
		merged, done = append(append(merged, old[done:start]...), lines...), end
	}
	return append(merged, old[done:]...), true
}

// nextRegion takes from both sides the first hunks that overlap or touch.
func nextRegion(sides *[2][]hunk) (start, end int, taken [2][]hunk) {
	first := 0
	if len(sides[0]) == 0 || len(sides[1]) > 0 && sides[1][0].start < sides[0][0].start {
		first = 1
	}
	start, end = sides[first][0].start, sides[first][0].end
	for grew := true; grew; {
		grew = false
		for i := range sides {
			if len(sides[i]) > 0 && sides[i][0].start <= end {
				taken[i], end, sides[i], grew = append(taken[i], sides[i][0]), max(end, sides[i][0].end), sides[i][1:], true
			}
		}
	}
	return start, end, taken
}

// apply returns old[start:end] with the hunks made.
func apply(old []int32, start, end int, hunks []hunk) []int32 {
	var lines []int32
	for _, h := range hunks {
		lines, start = append(append(lines, old[start:h.start]...), h.lines...), h.end
	}
	return append(lines, old[start:end]...)
}

// growths lists by how many bytes each hunk from base to edited grows the file.
func growths(base, edited []byte) ([]int64, error) {
	table := newLineTable(base)
	old, side := table.first, table.number(edited)
	aligned, err := align(old, side, len(table.lines))
	hunks := aligned[0]
	sizes := make([]int64, len(hunks))
	for i, h := range hunks {
		sizes[i] = table.size(h.lines) - table.size(old[h.start:h.end])
	}
	return sizes, err
}

// someSumTo reports whether some of the numbers may add up to total.
func someSumTo(numbers []int64, total int64) bool {
	const exactUpTo = 12
	var least, most int64
	for _, n := range numbers {
		least, most = least+min(n, 0), most+max(n, 0)
	}
	if total < least || total > most {
		return false
	}
	return total == 0 || len(numbers) > exactUpTo || someSumTo(numbers[1:], total) || someSumTo(numbers[1:], total-numbers[0])
}
