package app

import (
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// invalidError is a request that is wrong whatever the repository holds.
type invalidError struct{ error }

func (e invalidError) Unwrap() error { return e.error }

// invalidf refuses a request. Its arguments may name options, as display.Errorf's do.
func invalidf(format string, args ...any) error {
	return invalidError{error: display.Errorf(format, args...)}
}

// IsInvalid reports that a request was refused for its own sake, before anything was done.
func IsInvalid(err error) bool {
	_, found := errors.AsType[invalidError](err)
	return found
}

// IsNotRepository reports that the caller's folder is in no repository.
func IsNotRepository(err error) bool { return errors.Is(err, git.ErrNotRepository) }

// IsUnknownName reports that a request names a session or a branch that does not exist.
func IsUnknownName(err error) bool {
	return errors.Is(err, ledger.ErrNoSession) || errors.Is(err, sweep.ErrUnknownName)
}

// CodedError is an error with a stable code, such as "held", by which a program can tell it from others.
type CodedError interface {
	error
	ErrorCode() string
}

type refusal struct {
	error
	code string
}

func (r refusal) ErrorCode() string { return r.code }
func (r refusal) Unwrap() error     { return r.error }

// refusef returns a [CodedError]. Its arguments may name options, as display.Errorf's do.
func refusef(code, format string, args ...any) error {
	return refusal{error: display.Errorf(format, args...), code: code}
}
