package git

import (
	"strings"
	"unicode"
)

// IsPlainWord reports that no shell gives any part of a word a meaning. Zsh expands a leading "=".
func IsPlainWord(word string) bool {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsNumber(c) && !strings.ContainsRune("_@%+=:,./-", c)
	}
	return word != "" && word[0] != '=' && !strings.ContainsFunc(word, special)
}

// QuoteWord makes an argument safe in a git command that is printed for a person to paste.
func QuoteWord(word string) string {
	if IsPlainWord(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
