package lines

import (
	"slices"
	"strings"
)

// IsBinary applies git's test. Git merges no binary file.
func IsBinary(text string) bool { return strings.IndexByte(text[:min(len(text), 8000)], 0) >= 0 }

// Merge makes a three-way merge. It is clean only where git's is, and then has
// the same result. An error means that git's result cannot be predicted.
func Merge(base, ours, theirs string) (merged string, clean bool, err error) {
	if IsBinary(base) || IsBinary(ours) || IsBinary(theirs) {
		return "", false, nil
	}
	t := newTable(base, ours, theirs)
	defer t.release()
	ourHunks, err := align(t, t.numberEdit(ours))
	if err != nil {
		return "", false, err
	}
	theirHunks, err := align(t, t.numberEdit(theirs))
	if err != nil {
		return "", false, err
	}
	merged, clean = applyBoth(t, ourHunks.olderGit, theirHunks.olderGit)
	if clean && (ourHunks.dependsOnVersion() || theirHunks.dependsOnVersion()) {
		byNewerGit, cleanInNewer := applyBoth(t, ourHunks.newerGit, theirHunks.newerGit)
		clean = cleanInNewer && byNewerGit == merged
	}
	return merged, clean, nil
}

// applyBoth makes both sides' hunks. Two hunks that overlap or touch conflict, unless they are the same.
func applyBoth(t *table, ours, theirs []replacement) (merged string, clean bool) {
	hunks := slices.Concat(ours, theirs)
	slices.SortStableFunc(hunks, func(a, b replacement) int { return a.start - b.start })
	// The hunks of one side never touch each other, so only the two sides can meet here.
	hunks = slices.CompactFunc(hunks, replacement.equal)

	var parts []string
	done := 0
	for i, hunk := range hunks {
		//safety:false touching hunks conflict
		if i > 0 && hunk.start == done {
			return "", false
		}
		if hunk.start < done {
			return "", false
		}
		parts = append(parts, t.original[t.offset(done):t.offset(hunk.start)])
		parts = append(parts, t.texts(hunk.lines)...)
		done = hunk.end
	}
	parts = append(parts, t.original[t.offset(done):])
	return strings.Join(parts, ""), true
}

// HunkGrowths lists by how many bytes each hunk of an edit grows the file. A
// clean merge grows the other side by the sum of some of them.
func HunkGrowths(base, edited string) ([]int64, error) {
	t := newTable(base, edited)
	defer t.release()
	aligned, err := align(t, t.numberEdit(edited))
	if err != nil {
		return nil, err
	}
	growths := make([]int64, len(aligned.olderGit))
	for i, hunk := range aligned.olderGit {
		growths[i] = int64(t.offset(hunk.start) - t.offset(hunk.end))
		for _, number := range hunk.lines {
			growths[i] += int64(len(t.lines[number]))
		}
	}
	return growths, nil
}

// SomeMaySumTo reports false if no choice among the numbers adds up to total.
// With many numbers it checks only that total is within their range.
func SomeMaySumTo(numbers []int64, total int64) bool {
	const exactUpTo = 12
	var least, most int64
	for _, n := range numbers {
		least += min(n, 0)
		most += max(n, 0)
	}
	if total < least || total > most {
		return false
	}
	if total == 0 || len(numbers) > exactUpTo {
		return true
	}
	return SomeMaySumTo(numbers[1:], total) || SomeMaySumTo(numbers[1:], total-numbers[0])
}
