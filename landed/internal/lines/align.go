package lines

import (
	"errors"
	"slices"
)

// ErrRepetitive means that git would align the lines by heuristics that this package does not follow.
var ErrRepetitive = errors.New("its lines repeat too much to predict git's merge")

const (
	// maxOccurrences is how often a line may occur and still anchor an alignment. It is git's limit.
	maxOccurrences = 64
	// maxAlignSteps bounds the work on one pair of files, to a fraction of a second.
	maxAlignSteps = 50_000_000
)

// span is the lines from start up to, and not including, end.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// region is a span of the old file and a span of the new file that face each other.
type region struct{ old, new span }

// file is one side of an alignment.
type file struct {
	lines []int32
	// changed marks the lines that the other file lacks. It has a spare false at the end.
	changed []bool
}

func newFile(lines []int32) file {
	return file{lines: lines, changed: make([]bool, len(lines)+1)}
}

func (f file) clone() file { return file{lines: f.lines, changed: slices.Clone(f.changed)} }

func (f file) markChanged(lines span) {
	for i := lines.start; i < lines.end; i++ {
		f.changed[i] = true
	}
}

// replacement is a hunk: it puts lines in place of a span of the old file.
type replacement struct {
	span
	lines []int32
}

func (r replacement) equal(other replacement) bool {
	return r.span == other.span && slices.Equal(r.lines, other.lines)
}

// alignment is the hunks of one edit. Newer versions of git split a hunk again
// if sliding has put equal lines on its two sides, so there are two answers.
type alignment struct{ olderGit, newerGit []replacement }

func (a alignment) dependsOnVersion() bool {
	return !slices.EqualFunc(a.olderGit, a.newerGit, replacement.equal)
}

// align returns the hunks that turn the table's original into edited.
func align(t *table, edited []int32) (alignment, error) {
	a := newAligner(t, edited)
	// In such a region git turns to heuristics, whose answer is certain only if the two sides share no line.
	for _, r := range a.markChanges() {
		if a.steps > maxAlignSteps || a.shareLine(r) {
			return alignment{}, ErrRepetitive
		}
	}
	newerGit, triedSplit, err := slideHunks(a.old.clone(), a.new.clone(), true)
	if err != nil || !triedSplit {
		return alignment{olderGit: newerGit, newerGit: newerGit}, err
	}
	olderGit, _, err := slideHunks(a.old, a.new, false)
	return alignment{olderGit: olderGit, newerGit: newerGit}, err
}

// aligner runs the histogram method: it keeps the best run of lines that both
// files have, and then does the same on each side of that run.
type aligner struct {
	old, new file
	// These three describe the old side of the region in hand.
	count []int32 // by line number: how often the line occurs
	first []int32 // by line number: where it first occurs
	next  []int32 // by position: where the same line occurs next, or 0
	steps int
}

// newAligner aligns the table's original with edited. It reuses the table's buffers, so only one is valid at a time.
func newAligner(t *table, edited []int32) *aligner {
	a := &t.aligner
	*a = aligner{
		old:   newFile(t.numbers),
		new:   newFile(edited),
		count: zeroed(a.count, len(t.lines)),
		first: zeroed(a.first, len(t.lines)),
		next:  zeroed(a.next, len(t.numbers)),
	}
	return a
}

// markChanges marks the lines that differ. It also returns the regions that it
// marked whole because their lines repeat too much, or because it ran out of steps.
func (a *aligner) markChanges() (unaligned []region) {
	pending := []region{{old: span{end: len(a.old.lines)}, new: span{end: len(a.new.lines)}}}
	for len(pending) > 0 {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]

		kept, gaveUp := a.bestRun(r)
		if gaveUp {
			r = a.trim(r)
			unaligned = append(unaligned, r)
		}
		if gaveUp || kept.old.len() == 0 {
			a.old.markChanged(r.old)
			a.new.markChanged(r.new)
			continue
		}
		before := r
		before.old.end = kept.old.start
		before.new.end = kept.new.start
		after := r
		after.old.start = kept.old.end
		after.new.start = kept.new.end
		pending = append(pending, before, after)
	}
	return unaligned
}

// trim drops the lines that both sides of a region start with, and then those they end with.
func (a *aligner) trim(r region) region {
	for r.old.len() > 0 && r.new.len() > 0 && a.old.lines[r.old.start] == a.new.lines[r.new.start] {
		r.old.start++
		r.new.start++
	}
	for r.old.len() > 0 && r.new.len() > 0 && a.old.lines[r.old.end-1] == a.new.lines[r.new.end-1] {
		r.old.end--
		r.new.end--
	}
	return r
}

func (a *aligner) shareLine(r region) bool {
	sorted := slices.Sorted(slices.Values(a.new.lines[r.new.start:r.new.end]))
	return slices.ContainsFunc(a.old.lines[r.old.start:r.old.end], func(line int32) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}

// run is a region whose two sides are equal.
type run struct {
	region
	// rarity is how often its rarest line occurs.
	rarity int32
}

// bestRun picks the run to keep within a region: a longer or a rarer run
// displaces the best so far. The run is empty if the sides have no line in
// common. It gives up if every line they share occurs too often, or if it runs out of steps.
func (a *aligner) bestRun(r region) (best run, gaveUp bool) {
	if r.old.len() == 0 || r.new.len() == 0 {
		return run{}, false
	}
	for i := r.old.end - 1; i >= r.old.start; i-- {
		line := a.old.lines[i]
		a.next[i] = a.first[line]
		a.first[line] = int32(i)
		a.count[line]++
	}
	a.steps += r.old.len() + r.new.len()

	best.rarity = maxOccurrences + 1
	shared := false
	for at := r.new.start; at < r.new.end && a.steps <= maxAlignSteps; {
		count := a.count[a.new.lines[at]]
		shared = shared || count > 0
		if count == 0 || count > best.rarity {
			at++
		} else {
			at = a.tryOccurrences(at, r, &best)
		}
	}

	for _, line := range a.old.lines[r.old.start:r.old.end] {
		a.count[line] = 0
		a.first[line] = 0
	}
	return best, a.steps > maxAlignSteps || (shared && best.rarity > maxOccurrences)
}

// tryOccurrences grows a run from each place where the old file has the new
// file's line at. It returns the first new line that no such run covers.
func (a *aligner) tryOccurrences(at int, within region, best *run) int {
	resume := at + 1
	from := int(a.first[a.new.lines[at]])
	for {
		grown := a.grow(from, at, within)
		a.steps += grown.old.len()
		resume = max(resume, grown.new.end)
		if grown.old.len() > max(best.old.len(), 1) || grown.rarity < best.rarity {
			*best = grown
		}
		for from < grown.old.end {
			from = int(a.next[from])
			if from == 0 {
				return resume
			}
		}
	}
}

// grow extends a pair of equal lines, up and down, to the longest run around them.
func (a *aligner) grow(oldAt, newAt int, within region) run {
	old := a.old.lines
	edited := a.new.lines
	rarity := a.count[old[oldAt]]

	up := 0
	room := min(oldAt-within.old.start, newAt-within.new.start)
	for up < room && old[oldAt-up-1] == edited[newAt-up-1] {
		up++
		rarity = min(rarity, a.count[old[oldAt-up]])
	}
	down := 1
	room = min(within.old.end-oldAt, within.new.end-newAt)
	for down < room && old[oldAt+down] == edited[newAt+down] {
		rarity = min(rarity, a.count[old[oldAt+down]])
		down++
	}
	return run{
		region: region{
			old: span{start: oldAt - up, end: oldAt + down},
			new: span{start: newAt - up, end: newAt + down},
		},
		rarity: rarity,
	}
}
