package transcript

import (
	"bytes"
	"fmt"
	"iter"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// filter rules out text that cannot match a pattern, without decoding it: every
// match holds one of the needles, both as plain text and as a JSON string.
// The nil filter rules out nothing.
type filter []needle

// Past this many needles, a pass for each costs more than it saves.
const maxNeedles = 32

func filterOf(re *syntax.Regexp) filter {
	switch re.Op {
	case syntax.OpLiteral:
		return literalFilter(string(re.Rune))
	case syntax.OpCapture, syntax.OpPlus:
		return filterOf(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return filterOf(re.Sub[0])
		}
	case syntax.OpConcat:
		var best filter
		for _, part := range re.Sub {
			if f := filterOf(part); f.strength() > best.strength() {
				best = f
			}
		}
		return best
	case syntax.OpAlternate:
		var all filter
		for _, choice := range re.Sub {
			f := filterOf(choice)
			all = append(all, f...)
			if f == nil || len(all) > maxNeedles {
				return nil
			}
		}
		return all
	}
	return nil
}

// strength is the length of the shortest needle: longer ones match less often.
func (f filter) strength() int {
	if len(f) == 0 {
		return 0
	}
	return len(slices.MinFunc(f, func(a, b needle) int { return len(a.want) - len(b.want) }).want)
}

// literalFilter looks for the longest stretch of text that JSON leaves as it is.
func literalFilter(text string) filter {
	stretches := strings.FieldsFunc(text, func(r rune) bool { return !survivesJSON(r) })
	if len(stretches) == 0 {
		return nil
	}
	longest := slices.MaxFunc(stretches, func(a, b string) int { return len(a) - len(b) })
	var plain, escaped needle
	for _, r := range longest {
		var spellings, escapes []string
		for _, variant := range casesOf(r) {
			spellings = append(spellings, string(variant))
			escapes = append(escapes, jsonEscapes(variant)...)
		}
		plain.add(spellings...)
		// Some writers escape everything outside ASCII.
		if r >= utf8.RuneSelf && escaped.want == nil {
			escaped.add(escapes...)
		}
	}
	if escaped.want == nil {
		return []needle{plain}
	}
	return []needle{plain, escaped}
}

// survivesJSON is false for what any common writer escapes or pads, and for
// the few letters whose cases differ in length, such as ß.
func survivesJSON(r rune) bool {
	if isAlphanumeric(r) || strings.ContainsRune(" _-.#@!?*()$%;|~", r) {
		return true
	}
	if r < utf8.RuneSelf || r == utf8.RuneError || r == '\u2028' || r == '\u2029' {
		return false
	}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if utf8.RuneLen(other) != utf8.RuneLen(r) {
			return false
		}
	}
	return true
}

// casesOf leaves out the Kelvin sign and the long s, which fold to k and s:
// finding those would cost every search two common letters.
func casesOf(r rune) []rune {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if utf8.RuneLen(other) == utf8.RuneLen(r) {
			cases = append(cases, other)
		}
	}
	return cases
}

func jsonEscapes(r rune) []string {
	unit := utf16.AppendRune(nil, r)[0]
	return []string{fmt.Sprintf(`\u%04x`, unit), fmt.Sprintf(`\u%04X`, unit)}
}

// first returns where a needle first occurs in text, and false if text can hold no match.
func (f filter) first(text []byte) (at int, ok bool) {
	if f == nil {
		return 0, true
	}
	at = len(text)
	for _, n := range f {
		at = min(at, indexFrom(n, text, 0))
	}
	return at, at < len(text)
}

// lines yields the lines of block that may hold a match, in order.
func (f filter) lines(block []byte) iter.Seq[[]byte] {
	if f == nil {
		return bytes.Lines(block)
	}
	return func(yield func([]byte) bool) {
		// Where each needle next occurs, so that none crosses the block twice.
		next := slices.Repeat([]int{-1}, len(f))
		for from := 0; from < len(block); {
			for i, n := range f {
				if next[i] < from {
					next[i] = indexFrom(n, block, from)
				}
			}
			found := slices.Min(next)
			if found == len(block) {
				return
			}
			start := from + bytes.LastIndexByte(block[from:found], '\n') + 1
			line, _, _ := bytes.Cut(block[start:], newline)
			if !yield(line) {
				return
			}
			from = start + len(line) + 1
		}
	}
}

func indexFrom(n needle, block []byte, from int) int {
	if i := n.index(block[from:]); i >= 0 {
		return from + i
	}
	return len(block)
}
