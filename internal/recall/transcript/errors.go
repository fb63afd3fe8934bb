package transcript

import (
	"errors"
	"fmt"
)

// Codes of an [Error].
const (
	CodeNoTranscripts = "no_transcripts"
	CodeNotFound      = "session_not_found"
	CodeInvalidID     = "invalid_session_id"
	CodeInvalidSpace  = "invalid_space"
	CodeInvalidRegex  = "invalid_regex"
	CodeInvalidInput  = "invalid_argument"
)

// ErrNotFound matches the error for a conversation that is not on disk,
// also when there is no transcripts folder at all.
var ErrNotFound = errors.New("conversation not found")

// Error is a failure that a caller can tell apart by its code.
type Error struct {
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// ErrorCode returns the code that MCP's clients see.
func (e *Error) ErrorCode() string { return e.Code }

// Is reports whether e stands for [ErrNotFound].
func (e *Error) Is(target error) bool {
	return target == ErrNotFound && (e.Code == CodeNotFound || e.Code == CodeNoTranscripts)
}

func errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
