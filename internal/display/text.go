// Package display puts text on a terminal: safely, fitted, and in colour.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Safe spells out whatever in text could move a terminal's cursor, or reorder what it shows.
func Safe(text string) string { return escape(text, "") }

// SafeLines is Safe, but keeps line breaks and tabs.
func SafeLines(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

func isUnsafe(c rune) bool { return unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) }

func escape(text, kept string) string {
	var out strings.Builder
	for i, c := range text {
		switch {
		case c == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case isUnsafe(c) && !strings.ContainsRune(kept, c):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// isPlain reports that no shell gives any part of a word a meaning. Zsh expands a leading "=".
func isPlain(word string) bool {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsNumber(c) && !strings.ContainsRune("_@%+=:,./-", c)
	}
	return word != "" && word[0] != '=' && !strings.ContainsFunc(word, special)
}

// Quote makes words safe to paste into a shell.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case isPlain(word):
			quoted[i] = word
		case Safe(word) != word:
			quoted[i] = "$'" + byteEscapes(word) + "'"
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Refspec tells `git push` to send a branch to the one of the same name, quoted for a shell. Without
// a destination, push.default or remote.NAME.push could choose another, such as main.
// A leading "+" would mean force, so such a branch is given its full name.
func Refspec(branch string) string {
	full := "refs/heads/" + branch
	//safety:false a printed push never forces
	if strings.HasPrefix(branch, "+") || strings.HasPrefix(branch, "-") {
		return Quote(full + ":" + full)
	}
	return Quote(branch + ":" + full)
}

func byteEscapes(word string) string {
	var out strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\\' || b == '\'' {
			fmt.Fprintf(&out, `\x%02x`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// Age says in a few characters how long ago something was.
func Age(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case then.IsZero():
		return "?"
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%dh", age/time.Hour)
	case age < 60*day:
		return fmt.Sprintf("%dd", age/day)
	case age < 730*day:
		return fmt.Sprintf("%dmo", age/(30*day))
	default:
		return fmt.Sprintf("%dy", age/(365*day))
	}
}

// Size writes a number of bytes in the unit that suits it.
func Size(bytes int64) string {
	value := float64(bytes)
	unit := "B"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB"} {
		if value >= 1000 {
			value /= 1024
			unit = larger
		}
	}
	if value < 10 && unit != "B" {
		return fmt.Sprintf("%.1f %s", value, unit)
	}
	return fmt.Sprintf("%.0f %s", value, unit)
}

// Count writes a number with its noun, as in "1 branch" or "2 branches".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Few lists up to most names, and counts the rest.
func Few(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// WrapWords breaks a text into lines at its spaces. The terminal library would also
// break after a hyphen, which would cut a flag or a branch's name in two.
func WrapWords(text string, width int) []string {
	words := strings.Split(text, " ")
	lines := words[:1:1]
	for _, word := range words[1:] {
		if longer := lines[len(lines)-1] + " " + word; ansi.StringWidth(longer) <= width {
			lines[len(lines)-1] = longer
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
