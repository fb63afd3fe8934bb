package lines

import (
	"strings"
	"unicode"
)

// Survival counts what has become of the lines that an edit added and removed.
type Survival struct {
	// Kept lines are still added or removed. Replaced lines have others in their place.
	Kept, Replaced int
	// Lost lines have nothing in their place.
	Lost int
	// Undone reports a hunk of which nothing is left.
	Undone bool
}

// Words counts lines without their indentation and ending. It leaves out blank
// lines and lone brackets, which any two edits have in common.
type Words map[string]int

// Add counts the lines of a text.
func (w Words) Add(text string) {
	for line := range strings.Lines(text) {
		w.AddTimes(line, 1)
	}
}

// AddTimes counts one line several times. A count below one adds nothing.
func (w Words) AddTimes(line string, count int) {
	if count > 0 && HasWord(line) {
		w[strings.TrimSpace(line)] += count
	}
}

// Remove takes other's lines off the counts.
func (w Words) Remove(other Words) {
	for line, count := range other {
		w[line] = max(w[line]-count, 0)
	}
}

// Resembles reports that most words on each side are on the other too, however they are laid out in lines.
func (w Words) Resembles(other Words) bool {
	own := w.split()
	others := other.split()
	return 2*own.sharedWith(others) > max(own.size(), others.size())
}

// split gives each word a line of its own.
func (w Words) split() Words {
	words := Words{}
	for line, count := range w {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !inWord(r) }) {
			words[strings.ToLower(word)] += count
		}
	}
	return words
}

// HasWord tells a line that says something from a blank line or a lone bracket.
func HasWord(line string) bool { return strings.ContainsFunc(line, inWord) }

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func wordsOf(lines []string) Words {
	words := Words{}
	for _, line := range lines {
		words.Add(line)
	}
	return words
}

func (w Words) size() int {
	size := 0
	for _, count := range w {
		size += count
	}
	return size
}

// sharedWith counts the lines that other has too.
func (w Words) sharedWith(other Words) int {
	shared := 0
	for line, count := range w {
		shared += min(count, other[line])
	}
	return shared
}

// SurvivalIn compares the edit with a later version of its text. Elsewhere has the
// lines that other files gained meanwhile, where a hunk may have been moved.
func (e Edit) SurvivalIn(later string, elsewhere Words) Survival {
	laterHunks := Diff(Edit{Old: e.Old, New: later})
	added := Words{}
	removed := Words{}
	for _, hunk := range laterHunks {
		added.Add(strings.Join(hunk.Added, ""))
		removed.Add(strings.Join(hunk.Removed, ""))
	}

	var survival Survival
	for _, hunk := range Diff(e) {
		for len(laterHunks) > 0 && laterHunks[0].oldEnd() < hunk.OldStart {
			laterHunks = laterHunks[1:]
		}
		own := wordsOf(hunk.Added)
		kept := own.sharedWith(added)
		if moved := own.sharedWith(elsewhere); 2*moved >= own.size() {
			kept = max(kept, moved)
		}
		// A hunk's work is its new lines or, if it has none, the removal.
		if len(own) == 0 {
			own = wordsOf(hunk.Removed)
			kept = own.sharedWith(removed)
		}
		size := max(own.size(), 1)
		left := max(kept, min(size, hunk.linesInPlace(laterHunks)))
		survival.Kept += kept
		survival.Replaced += left - kept
		survival.Lost += size - left
		survival.Undone = survival.Undone || left == 0
	}
	return survival
}

func (h Hunk) oldEnd() int { return h.OldStart + len(h.Removed) }

// linesInPlace counts the lines that another edit of the same text changes where this hunk is.
// None of its hunks may end before this one starts.
func (h Hunk) linesInPlace(others []Hunk) int {
	count := 0
	for _, other := range others {
		if other.OldStart > h.oldEnd() {
			break
		}
		overlap := min(h.oldEnd(), other.oldEnd()) - max(h.OldStart, other.OldStart)
		// Edits of neighbouring lines are apart, but an insertion belongs to the lines on both sides of it.
		if overlap > 0 || len(h.Removed) == 0 || len(other.Removed) == 0 {
			count += max(len(other.Added), overlap, 1)
		}
	}
	return count
}
