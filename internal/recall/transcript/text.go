package transcript

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clip collapses whitespace and keeps at most n characters, the last being "…" if it cut.
// It reads no more of text than it needs, and the result shares no memory with it.
func Clip(text string, n int) string {
	kept := make([]rune, 0, min(n+2, len(text)))
	gap := false
	for _, r := range text {
		if unicode.IsSpace(r) {
			gap = len(kept) > 0
			continue
		}
		if gap {
			kept = append(kept, ' ')
			gap = false
		}
		kept = append(kept, r)
		if len(kept) > n {
			return string(kept[:n-1]) + "…"
		}
	}
	return string(kept)
}

// firstChars returns the first n characters of text.
func firstChars(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}

// lastChars returns the last n characters of text.
func lastChars(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

// firstBytes returns at most n bytes of text, ending between two characters.
func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
