package landed

import (
	"errors"
	"slices"
)

// Whether two edits conflict depends on where each is said to lie, and a text
// often allows several answers. A replay must hold under git's, so this file
// aligns lines as git's merge does: by the histogram method, with each hunk
// then slid into git's preferred place.

// hunk replaces the old file's lines from start to end.
type hunk struct {
	start, end int
	lines      []int32
}

func (h hunk) equal(other hunk) bool {
	return h.start == other.start && h.end == other.end && slices.Equal(h.lines, other.lines)
}

const (
	// commonLimit is how often a line may occur and still anchor an alignment.
	commonLimit = 64
	// maxAlignSteps bounds the work on one pair of files, to a fraction of a second.
	maxAlignSteps = 50_000_000
)

var errRepetitive = errors.New("its lines repeat too much to foresee git's merge")

// side is one file of an alignment. Its changed has a spare false at the end.
type side struct {
	lines   []int32
	changed []bool
}

type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

type aligner struct {
	old, new side
	// For the stretch of old in hand: by line number, how often and where it first
	// occurs; by position, where the same line occurs next, or 0.
	count, first, next []int32
	steps              int
}

// alignment is the hunks of one edit as git's versions see them: the later ones
// split a hunk again if sliding has put equal lines on its two sides.
type alignment [2][]hunk

// align returns the hunks that turn old into edited. Line numbers are below distinct.
func align(old, edited []int32, distinct int) (alignment, error) {
	a := &aligner{
		old: side{old, make([]bool, len(old)+1)}, new: side{edited, make([]bool, len(edited)+1)},
		count: make([]int32, distinct), first: make([]int32, distinct), next: make([]int32, len(old)),
	}
	for work := [][2]span{{{0, len(old)}, {0, len(edited)}}}; len(work) > 0; {
		o, n := work[len(work)-1][0], work[len(work)-1][1]
		work = work[:len(work)-1]
		keptOld, keptNew, err := a.anchor(o, n)
		if err != nil {
			// Git turns to heuristics, whose answer is certain only for a single hunk.
			if o, n = a.trim(o, n); !shareLine(old[o.start:o.end], edited[n.start:n.end]) && a.steps <= maxAlignSteps {
				err = nil
			}
		}
		if err != nil {
			return alignment{}, err
		}
		if keptOld.len() == 0 {
			a.old.mark(o)
			a.new.mark(n)
			continue
		}
		work = append(work, [2]span{{o.start, keptOld.start}, {n.start, keptNew.start}}, [2]span{{keptOld.end, o.end}, {keptNew.end, n.end}})
	}
	var both alignment
	for i, split := range []bool{false, true} {
		before, after := side{old, slices.Clone(a.old.changed)}, side{edited, slices.Clone(a.new.changed)}
		if !slide(before, after, split) || !slide(after, before, split) {
			return alignment{}, errRepetitive
		}
		both[i] = hunksOf(before, after)
	}
	return both, nil
}

// trim drops the lines that two stretches start with, and then those they end with.
func (a *aligner) trim(o, n span) (span, span) {
	for o.len() > 0 && n.len() > 0 && a.old.lines[o.start] == a.new.lines[n.start] {
		o.start, n.start = o.start+1, n.start+1
	}
	for o.len() > 0 && n.len() > 0 && a.old.lines[o.end-1] == a.new.lines[n.end-1] {
		o.end, n.end = o.end-1, n.end-1
	}
	return o, n
}

func shareLine(a, b []int32) bool {
	sorted := slices.Sorted(slices.Values(b))
	return slices.ContainsFunc(a, func(line int32) bool {
		_, found := slices.BinarySearch(sorted, line)
		return found
	})
}

func hunksOf(old, edited side) []hunk {
	var hunks []hunk
	for o, n := old.groupAt(0), edited.groupAt(0); ; o, n = old.groupAt(o.end+1), edited.groupAt(n.end+1) {
		if o.len()+n.len() > 0 {
			hunks = append(hunks, hunk{o.start, o.end, edited.lines[n.start:n.end]})
		}
		if o.end == len(old.lines) {
			return hunks
		}
	}
}

func (s side) mark(lines span) {
	for i := lines.start; i < lines.end; i++ {
		s.changed[i] = true
	}
}

// run is a stretch that both files have. Its rarity is the count of its rarest line.
type run struct {
	old, new span
	rarity   int32
}

// anchor picks the common run to keep within two stretches: a longer or a rarer
// one displaces the best so far. It is empty if they have no line in common.
func (a *aligner) anchor(o, n span) (keptOld, keptNew span, err error) {
	if o.len() == 0 || n.len() == 0 {
		return span{}, span{}, nil
	}
	for i := o.end - 1; i >= o.start; i-- {
		line := a.old.lines[i]
		a.next[i], a.first[line] = a.first[line], int32(i)
		a.count[line]++
	}
	a.steps += o.len() + n.len()
	best, shared := run{rarity: commonLimit + 1}, false
	for at := n.start; at < n.end && a.steps <= maxAlignSteps; {
		count := a.count[a.new.lines[at]]
		shared = shared || count > 0
		if count == 0 || count > best.rarity {
			at++
		} else {
			at = a.tryOccurrences(at, o, n, &best)
		}
	}
	for _, line := range a.old.lines[o.start:o.end] {
		a.count[line], a.first[line] = 0, 0
	}
	if a.steps > maxAlignSteps || shared && best.rarity > commonLimit {
		return span{}, span{}, errRepetitive
	}
	return best.old, best.new, nil
}

// tryOccurrences grows a run from each place in old that has the new file's
// line at, and returns the first new line that no such run covers.
func (a *aligner) tryOccurrences(at int, o, n span, best *run) int {
	old, edited, resume := a.old.lines, a.new.lines, at+1
	for from := int(a.first[edited[at]]); ; {
		r := run{span{from, from + 1}, span{at, at + 1}, a.count[edited[at]]}
		for r.old.start > o.start && r.new.start > n.start && old[r.old.start-1] == edited[r.new.start-1] {
			r.old.start, r.new.start, r.rarity = r.old.start-1, r.new.start-1, min(r.rarity, a.count[old[r.old.start-1]])
		}
		for r.old.end < o.end && r.new.end < n.end && old[r.old.end] == edited[r.new.end] {
			r.old.end, r.new.end, r.rarity = r.old.end+1, r.new.end+1, min(r.rarity, a.count[old[r.old.end]])
		}
		a.steps += r.old.len()
		resume = max(resume, r.new.end)
		if r.old.len() > max(best.old.len(), 1) || r.rarity < best.rarity {
			*best = r
		}
		for from < r.old.end {
			if from = int(a.next[from]); from == 0 {
				return resume
			}
		}
	}
}
