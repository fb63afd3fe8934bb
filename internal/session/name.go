package session

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 60

var (
	spelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// Slug turns a typed name into one that is safe in a branch's name and a path.
func Slug(name string) string {
	if name == "" {
		return ""
	}
	plain := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1 // an accent
		}
		return c
	}, norm.NFD.String(spelledOut.Replace(norm.NFC.String(strings.ToLower(name)))))
	slug := strings.Trim(separators.ReplaceAllString(plain, "-"), "-")
	if slug = strings.Trim(slug[:min(len(slug), maxNameLength)], "-"); slug == "" {
		return "task"
	}
	return slug
}
