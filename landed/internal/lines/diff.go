package lines

import (
	"slices"
	"strings"
)

// Edit is a text before and after a change.
type Edit struct{ Old, New string }

// Hunk is one stretch of changed lines. Each line keeps its line ending.
type Hunk struct {
	// OldStart and NewStart count the lines before the hunk.
	OldStart, NewStart int
	Removed, Added     []string
}

// Diff returns the hunks of an edit. Where it would take too long to find the best, it gives larger hunks.
func Diff(edit Edit) []Hunk {
	edit, skipped := edit.trimmed()
	t := newTable(edit.Old, edit.New)
	defer t.release()
	a := newAligner(t, t.numberEdit(edit.New))
	for _, r := range a.markChanges() {
		if r.old.len()+r.new.len() <= maxDiffLines {
			unmarkSharedLines(a.old, r.old, a.new, r.new)
		}
	}

	start := strings.Count(skipped, "\n")
	var hunks []Hunk
	for _, r := range changedRegions(a.old, a.new) {
		hunks = append(hunks, Hunk{
			OldStart: start + r.old.start,
			NewStart: start + r.new.start,
			Removed:  t.texts(a.old.lines[r.old.start:r.old.end]),
			Added:    t.texts(a.new.lines[r.new.start:r.new.end]),
		})
	}
	return hunks
}

// Includes reports whether whole makes every hunk of part, among others.
func Includes(whole, part Edit) bool {
	whole, _ = whole.trimmed()
	part, _ = part.trimmed()
	// Most edits fail on the first line that part changes, without any diff.
	if lacksFirstLine(whole.Old, part.Old, part.New) || lacksFirstLine(whole.New, part.New, part.Old) {
		return false
	}
	made := map[string]bool{}
	for _, hunk := range Diff(whole) {
		made[hunk.key()] = true
	}
	wanted := Diff(part)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(hunk Hunk) bool { return !made[hunk.key()] })
}

// lacksFirstLine reports that the first line of side is neither in the other side nor in text.
func lacksFirstLine(text, side, otherSide string) bool {
	line, _, _ := strings.Cut(side, "\n")
	return !strings.Contains(otherSide, line) && !strings.Contains(text, line)
}

// key describes a hunk by its sorted lines, which stay the same when it slides.
func (h Hunk) key() string {
	removed := slices.Sorted(slices.Values(h.Removed))
	added := slices.Sorted(slices.Values(h.Added))
	return strings.Join(removed, "") + "\x00" + strings.Join(added, "")
}

// trimmed drops the lines that both texts start and end with. It also returns those that they start with.
func (e Edit) trimmed() (rest Edit, head string) {
	shared := e.Old[:commonPrefix(e.Old, e.New)]
	head = shared[:strings.LastIndexByte(shared, '\n')+1]
	old := e.Old[len(head):]
	edited := e.New[len(head):]

	tail := old[len(old)-commonSuffix(old, edited):]
	if !startsLine(old, len(old)-len(tail)) || !startsLine(edited, len(edited)-len(tail)) {
		_, tail, _ = strings.Cut(tail, "\n")
	}
	return Edit{Old: old[:len(old)-len(tail)], New: edited[:len(edited)-len(tail)]}, head
}

func startsLine(text string, at int) bool { return at == 0 || text[at-1] == '\n' }

// compareBlock is how many bytes are compared at once, which is much faster than one by one.
const compareBlock = 64

func commonPrefix(a, b string) int {
	n := 0
	limit := min(len(a), len(b))
	for n+compareBlock <= limit && a[n:n+compareBlock] == b[n:n+compareBlock] {
		n += compareBlock
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b string) int {
	n := 0
	limit := min(len(a), len(b))
	for n+compareBlock <= limit && a[len(a)-n-compareBlock:len(a)-n] == b[len(b)-n-compareBlock:len(b)-n] {
		n += compareBlock
	}
	for n < limit && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	return n
}
