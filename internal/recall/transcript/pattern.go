package transcript

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// Query is what to search for. Case never matters, and an empty query matches nothing.
type Query struct {
	Text  string
	Regex bool // Text is a regular expression in Go's syntax
}

// pattern is a regular expression with a filter, which spares it most of the text.
type pattern struct {
	re     *regexp.Regexp
	filter filter
	// longest bounds a match in bytes; zero means that nothing does.
	longest int
}

func (q Query) compile() (pattern, error) {
	if len(q.Text) > recalled.MaxQueryBytes {
		return pattern{}, errorf(CodeInvalidInput, "the query is longer than %d bytes: search for a part of it",
			recalled.MaxQueryBytes)
	}
	if q.Regex {
		return compilePattern(q.Text)
	}
	p, err := compilePattern(regexp.QuoteMeta(strings.ToValidUTF8(q.Text, "\uFFFD")))
	p.longest = len(q.Text) * utf8.UTFMax
	return p, err
}

func compilePattern(expr string) (pattern, error) {
	tree, err := syntax.Parse(expr, syntax.Perl|syntax.FoldCase)
	if err != nil {
		return pattern{}, regexError(expr, err)
	}
	re, err := regexp.Compile("(?i)" + expr)
	if err != nil {
		return pattern{}, regexError(expr, err)
	}
	return pattern{re: re, filter: filterOf(tree)}, nil
}

func regexError(expr string, err error) error {
	const advice = "the syntax is Go's, without lookaround or backreferences; or search for it as plain text"
	bad, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return errorf(CodeInvalidRegex, "regex `%s`: %v; %s", expr, err, advice)
	}
	at := strings.Index(expr, bad.Expr)
	if bad.Expr == "" || bad.Expr == expr { // the parser ran off the end, or blames it all
		at = unbalancedAt(expr)
	}
	return errorf(CodeInvalidRegex, "regex `%s`: %s at character %d (`%s`); %s",
		expr, bad.Code, utf8.RuneCountInString(expr[:max(at, 0)])+1, Clip(expr[max(at, 0):], 20), advice)
}

// unbalancedAt returns the length of the longest start of expr that is valid alone.
func unbalancedAt(expr string) int {
	for end := len(expr) - 1; end > 0; end-- {
		if _, err := syntax.Parse(expr[:end], syntax.Perl); err == nil {
			return end
		}
	}
	return 0
}

// find returns the bounds of the first match in text, or nil.
func (p pattern) find(text string) []int {
	first, ok := p.filter.first([]byte(text))
	if !ok {
		return nil
	}
	skipped := 0
	if p.longest > 0 {
		skipped = len(firstBytes(text, max(first-p.longest, 0)))
	}
	bounds := p.re.FindStringIndex(text[skipped:])
	for i := range bounds {
		bounds[i] += skipped
	}
	return bounds
}

// snippet returns a match with some of the text around it.
func snippet(text string, bounds []int) string {
	const around = 60
	start := bounds[0] - len(lastChars(text[:bounds[0]], around))
	end := bounds[1] + len(firstChars(text[bounds[1]:], around))
	excerpt := text[start:end]
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(text) {
		excerpt += "…"
	}
	return Clip(excerpt, snippetChars)
}
