package session

import (
	"cmp"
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
	lower := norm.NFC.String(strings.ToLower(name))
	plain := strings.Map(dropAccent, norm.NFD.String(spelledOut.Replace(lower)))
	slug := strings.Trim(separators.ReplaceAllString(plain, "-"), "-")
	if len(slug) > maxNameLength {
		slug = strings.TrimRight(slug[:maxNameLength], "-")
	}
	return cmp.Or(slug, "task")
}

func dropAccent(c rune) rune {
	if unicode.Is(unicode.Mn, c) {
		return -1
	}
	return c
}
