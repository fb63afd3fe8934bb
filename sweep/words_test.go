package sweep

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// A sweep may not import display, so this test keeps the two ways to quote in step.
func TestRemediesQuoteANameAsCommandsDo(t *testing.T) {
	is := is.New(t)
	for _, name := range []string{"fix/login", "a=b", "=ls", "it's", "$(id)", "größe", ""} {
		is.Equal(quote(name), display.Quote(name))
	}
}
