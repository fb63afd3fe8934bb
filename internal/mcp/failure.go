package mcp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

// failure is an error as a client sees it.
type failure struct{ code, message string }

func (f *failure) Error() string { return "[" + f.code + "] " + f.message }

func failf(code, format string, args ...any) error {
	return &failure{code: code, message: fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) error { return failf("invalid_argument", format, args...) }

// coded gives an error its code, and names the options in it as the tools' arguments.
func coded(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	message := display.Respell(err, asArgument)
	if e, ok := errors.AsType[*herdr.Error](err); ok {
		// Keep what a caller added around herdr's own words.
		return &failure{code: string(e.Code), message: strings.Replace(message, e.Error(), e.Message, 1)}
	}
	if e, ok := errors.AsType[app.CodedError](err); ok {
		return &failure{code: e.ErrorCode(), message: message}
	}
	switch {
	case app.IsNotRepository(err):
		return &failure{code: "not_a_repository", message: `not in a git repository; pass a folder of one as "cwd"`}
	case app.IsUnknownName(err):
		return &failure{code: "unknown_session", message: message}
	case app.IsInvalid(err):
		return &failure{code: "invalid_argument", message: message}
	}
	return &failure{code: "failed", message: message}
}

// asArgument spells an option as the tools do: include-pushed is "includePushed".
func asArgument(option display.Option) string {
	words := strings.Split(string(option), "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strconv.Quote(strings.Join(words, ""))
}
