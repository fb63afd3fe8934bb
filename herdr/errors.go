package herdr

import "fmt"

// Code says what kind of failure an [Error] is. Test for one with
// errors.Is(err, herdr.ErrPaneNotFound). herdr has more codes than are named
// here; Code("invalid_key") works as well.
type Code string

// Error returns the code itself.
func (c Code) Error() string { return string(c) }

// Codes that herdr reports.
const (
	ErrNotRunning        Code = "server_not_running"
	ErrProtocolMismatch  Code = "protocol_mismatch"
	ErrWorkspaceNotFound Code = "workspace_not_found"
	ErrTabNotFound       Code = "tab_not_found"
	ErrPaneNotFound      Code = "pane_not_found"
	ErrAgentNotFound     Code = "agent_not_found"
	ErrAgentBlocked      Code = "agent_blocked"
	ErrAgentNotReady     Code = "agent_not_ready"
	ErrAgentNameTaken    Code = "agent_name_taken"
	// ErrTimeout means that a wait or a start ran out. A prompt's text was
	// sent all the same, and a started process is left running.
	ErrTimeout Code = "timeout"
)

// Codes that the client reports.
const (
	ErrNotInstalled Code = "herdr_not_installed"
	ErrTooOld       Code = "herdr_too_old"
	// ErrNoAnswer means that herdr hung. The command may have taken effect.
	ErrNoAnswer Code = "herdr_no_answer"
	ErrBadReply Code = "herdr_bad_reply"
	ErrUsage    Code = "herdr_usage"
	ErrFailed   Code = "herdr_failed"
	// ErrInvalid means that an argument was refused before herdr ran.
	ErrInvalid Code = "invalid_argument"
)

// Error is a failure that herdr reported, or one in running it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// Error returns the code in brackets, and the message.
func (e *Error) Error() string { return fmt.Sprintf("[%s] %s", string(e.Code), e.Message) }

// Unwrap returns the code, for errors.Is.
func (e *Error) Unwrap() error { return e.Code }

func errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
