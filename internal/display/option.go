package display

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option is the name of an option in a request, spelt as the command line's
// flag is, without the dashes: "include-pushed". Each face has its own spelling.
type Option string

// String spells the option as a flag.
func (o Option) String() string { return "--" + string(o) }

// optionError is an error whose text names options.
type optionError struct {
	error
	format string
	args   []any
}

func (e *optionError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error that names an Option among its arguments.
// Its text has flags, and Respell gives it another face's names for them.
func Errorf(format string, args ...any) error {
	return &optionError{error: fmt.Errorf(format, args...), format: format, args: args}
}

// Respell returns the text of err, with each option as spell names it.
func Respell(err error, spell func(Option) string) string {
	text := err.Error()
	if named, ok := err.(*optionError); ok { //nolint:errorlint // The loop below visits what err wraps.
		text = named.spelt(spell)
		err = named.error
	}
	for _, inner := range wrappedBy(err) {
		text = strings.Replace(text, inner.Error(), Respell(inner, spell), 1)
	}
	return text
}

func (e *optionError) spelt(spell func(Option) string) string {
	args := slices.Clone(e.args)
	for i, arg := range args {
		if option, ok := arg.(Option); ok {
			args[i] = spell(option)
		}
	}
	return fmt.Errorf(e.format, args...).Error()
}

// wrappedBy lists the errors that err wraps directly.
func wrappedBy(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if inner := errors.Unwrap(err); inner != nil {
		return []error{inner}
	}
	return nil
}
