package display

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/matryer/is"
)

func TestAnErrorNamesOptionsInItsCallersTerms(t *testing.T) {
	is := is.New(t)
	inner := Errorf("%s: %w", Option("grace"), fs.ErrInvalid)
	outer := Errorf("branch %q: %w; or leave out %s", "--grace", inner, Option("history"))
	err := errors.Join(errors.New("first"), fmt.Errorf("plan: %w", outer))
	quoted := func(option Option) string { return "<" + string(option) + ">" }

	is.Equal(err.Error(), "first\nplan: branch \"--grace\": --grace: invalid argument; or leave out --history")
	is.Equal(Respell(err, quoted), "first\nplan: branch \"--grace\": <grace>: invalid argument; or leave out <history>")
	is.True(errors.Is(err, fs.ErrInvalid))
}
