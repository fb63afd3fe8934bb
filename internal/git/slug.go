package git

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A name must leave room in a folder's name, which file systems limit to 255 bytes.
const (
	maxNameLetters = 60
	maxNameBytes   = 180
)

// unnamed is the name of a session whose typed name has no letter or digit.
const unnamed = "task"

var (
	spelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
	// Other scripts need their marks, such as the vowels of Devanagari.
	latinAccents = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z0-9])\pM+`) })
	nameWords    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\p{Nd}][\pL\p{Nd}\pM]*`) })
)

// Slug turns a typed name into one that is safe in a branch's name and a path.
// It keeps the letters and digits of every script.
func Slug(name string) string {
	if name == "" {
		return ""
	}
	lower := spelledOut.Replace(norm.NFC.String(strings.ToLower(name)))
	plain := norm.NFC.String(latinAccents().ReplaceAllString(norm.NFD.String(lower), "$1"))
	slug := strings.Join(nameWords().FindAllString(plain, maxNameLetters), "-")
	return cmp.Or(strings.TrimRight(shorten(slug), "-"), unnamed)
}

// IsSlugOf reports that a session's name is what Slug made of some typed text.
func IsSlugOf(name, typed string) bool {
	hasWords := nameWords().MatchString(typed)
	return hasWords && name == Slug(typed)
}

func shorten(slug string) string {
	letters := 0
	for offset, letter := range slug {
		if letters == maxNameLetters || offset+utf8.RuneLen(letter) > maxNameBytes {
			return slug[:offset]
		}
		letters++
	}
	return slug
}
