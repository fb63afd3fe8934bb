package lines

import (
	"bytes"
	"hash/crc32"
	"strings"
)

// Tally is an edit without positions: for each line, how many copies the edit
// adds, or, if negative, removes. Lines whose count does not change are left out.
type Tally map[string]int

// Tally counts the lines that the edit adds and removes.
func (e Edit) Tally() Tally {
	e, _ = e.trimmed()
	tally := Tally{}
	for e.Old != "" || e.New != "" {
		// Counting a line of each text in turn keeps the map small, since equal lines soon cancel.
		e.Old = tally.countFirstLine(e.Old, -1)
		e.New = tally.countFirstLine(e.New, +1)
	}
	return tally
}

// countFirstLine adds to the count of the text's first line, and returns the rest of the text.
func (t Tally) countFirstLine(text string, count int) string {
	if text == "" {
		return ""
	}
	line := firstLine(text)
	if sum := t[line] + count; sum == 0 {
		delete(t, line)
	} else {
		t[line] = sum
	}
	return text[len(line):]
}

// Fingerprint sums a hash of each line that the edit adds, less those of the lines
// that it removes. The same edit to another version of the file has the same
// fingerprint, and the edit that takes it back has the opposite.
func (e Edit) Fingerprint() int64 {
	e, _ = e.trimmed()
	return sumOfLines(e.New) - sumOfLines(e.Old)
}

func sumOfLines(text string) int64 {
	castagnoli := crc32.MakeTable(crc32.Castagnoli) // Package crc32 keeps this table.
	var sum int64
	for line := range bytes.Lines([]byte(text)) {
		// Squaring the checksum keeps lines that differ in the same bits from cancelling.
		hash := int64(crc32.Checksum(line, castagnoli)) + 1
		sum += hash * hash
	}
	return sum
}

// Covers reports that the edit adds and removes at least the lines that part does.
func (t Tally) Covers(part Tally) bool {
	for line, count := range part {
		if (count > 0 && t[line] < count) || (count < 0 && t[line] > count) {
			return false
		}
	}
	return true
}

// Similar reports that the edit keeps at least half of the longer text, which
// is git's default test for a rename.
func (e Edit) Similar() bool { return e.keepsQuarters(2) }

// VerySimilar reports that it keeps three quarters. Git then takes a file of the same name without looking further.
func (e Edit) VerySimilar() bool { return e.keepsQuarters(3) }

// keepsQuarters takes CRLF for LF, as git does.
func (e Edit) keepsQuarters(quarters int) bool {
	longer := max(len(e.Old), len(e.New))
	e.Old = strings.ReplaceAll(e.Old, "\r\n", "\n")
	e.New = strings.ReplaceAll(e.New, "\r\n", "\n")
	kept := len(e.Old)
	for line, count := range e.Tally() {
		if count < 0 {
			kept += count * len(line)
		}
	}
	return kept > 0 && 4*kept >= quarters*longer
}

// NewLines returns the lines, without their endings, that the new text has and
// the old text has nowhere. It leaves out empty lines.
func (e Edit) NewLines() []string {
	seen := map[string]bool{"": true}
	for line := range strings.SplitSeq(e.Old, "\n") {
		seen[line] = true
	}
	var added []string
	for line := range strings.SplitSeq(e.New, "\n") {
		if !seen[line] {
			added = append(added, line)
			seen[line] = true
		}
	}
	return added
}

// Marker returns a line that the edit adds and that the old text has nowhere,
// or "". Every clean merge of the edit contains that line.
func (e Edit) Marker() string {
	const mostTried = 16
	changed, _ := e.trimmed()
	tried := 0
	for line := range strings.Lines(changed.New) {
		if !strings.Contains(e.Old, line) {
			return line
		}
		tried++
		if tried == mostTried {
			break
		}
	}
	return ""
}
