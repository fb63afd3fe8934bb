// Package pane is what the fleet needs of a terminal multiplexer. Packages
// herdrpanes and tmuxpanes implement it, and one contract suite tests both.
package pane

import (
	"context"
	"errors"
	"time"
)

// Server is one running multiplexer. It is safe for concurrent use.
//
// A method that takes a Pane wants one that Panes or Open has just returned,
// and fails with ErrGone if that pane has closed since.
type Server interface {
	// Address says how to find this server again.
	Address() Address
	// Panes lists every pane, ours or not.
	Panes(ctx context.Context) ([]Pane, error)
	// Open opens a pane with the user's shell in it, and leaves the focus where it is.
	// If a later step fails, it returns the pane as well as the error.
	Open(ctx context.Context, request OpenRequest) (Pane, error)
	// StartAgent has the pane's shell run an agent, and waits until the agent runs.
	// It may wait out the whole timeout for an agent that exits at once.
	StartAgent(ctx context.Context, pane Pane, agent Agent) error
	// Foreground says what reads the pane's keyboard at this moment.
	Foreground(ctx context.Context, pane Pane) (Foreground, error)
	// Screen reads what the pane's program has drawn. It may fail with ErrScrolled.
	Screen(ctx context.Context, pane Pane) (Screen, error)
	// History returns the last lines with their styles, or the screen if lines is zero.
	History(ctx context.Context, pane Pane, lines int) (string, error)
	// Paste types text and Enter in one write, into whatever the pane holds.
	// Control characters other than newline and tab are dropped.
	Paste(ctx context.Context, pane Pane, text string) error
	// Press presses keys, which have herdr's names: "esc", "enter", "ctrl+c".
	Press(ctx context.Context, pane Pane, keys ...string) error
	// Focus brings the pane into view. If the caller is not looking at this
	// server, it also returns the command that opens the server's window.
	Focus(ctx context.Context, pane Pane) (openWith []string, err error)
	// Label names the pane's workspace or window.
	Label(ctx context.Context, pane Pane, label string) error
	// ShowState offers a word or two for the user's sidebar or status line. "" takes it away.
	ShowState(ctx context.Context, pane Pane, state string) error
	// Close closes the pane, and so ends what runs in it.
	Close(ctx context.Context, pane Pane) error
}

// Daemon is a Server that must be started before it opens a pane, and that runs on without any.
type Daemon interface {
	Server
	// Start starts the server, which hands env to every pane.
	Start(ctx context.Context, env []string) error
	// Standing says whether the server is one that may be stopped.
	Standing(ctx context.Context) (Standing, error)
	// Stop ends the server and all its panes.
	Stop(ctx context.Context) error
	// Forget deletes what a stopped server has saved, so that its next start restores nothing.
	Forget(ctx context.Context) error
}

// Standing is how a Daemon is known to its program.
type Standing int

// Only a Named daemon is ever stopped.
const (
	Unlisted Standing = iota
	Default
	Named
)

// The failures that callers act on. Test for them with errors.Is.
var (
	ErrNotInstalled = errors.New("the multiplexer is not installed")
	ErrNotRunning   = errors.New("the multiplexer is not running")
	// ErrNoAnswer means that a call hung. It may have taken effect.
	ErrNoAnswer = errors.New("the multiplexer did not answer")
	ErrGone     = errors.New("its pane is gone")
	ErrScrolled = errors.New("its pane is scrolled back, so its input box cannot be seen")
	// ErrBlocked means that an agent has started, and asks a question.
	ErrBlocked = errors.New("the agent asks a question")
)

// Program is a multiplexer's name.
type Program string

// The multiplexers.
const (
	Herdr Program = "herdr"
	Tmux  Program = "tmux"
)

// Address finds a server whatever the caller's environment.
type Address struct {
	// Program is not stored here: a record keeps each program's pane under a key of its own.
	Program Program `json:"-"`
	// Name is herdr's or tmux's session. It is empty if a herdr socket is no session's.
	Name   string `json:"name"`
	Socket string `json:"socket"`
}

func (a Address) String() string {
	if a.Name == "" {
		return a.Socket
	}
	return a.Name
}

// Pane is one terminal, as a server lists it.
type Pane struct {
	// ID is what people and the server call the pane. A restarted server gives IDs out again.
	ID string
	// Terminal is never given out twice. It may change when a server hands its panes to a newer one.
	Terminal string
	// Mark is OpenRequest.Mark, on a server that restores panes after a restart.
	Mark string
	// Group is the pane's workspace in herdr, and its window in tmux.
	Group string
	// Tab is the pane's tab in herdr, and its session in tmux.
	Tab string
	// Dir is the shell's folder, if the server tells it.
	Dir string
	// Agent is the kind of agent that is seen in the pane, or "".
	Agent string
	// Conversation is an ID that an agent of the kind ConversationAgent has reported to the server, or "".
	Conversation      string
	ConversationAgent string
	// Status is the server's own opinion, or "" if it has none. It lags the screen.
	Status Status
	// Title and Scrolled are for the server's own use in Screen.
	Title    string
	Scrolled bool
}

// Status is what an agent is doing.
type Status string

// The statuses of an agent that runs.
const (
	Idle Status = "idle"
	// Done is idle after work that nobody has looked at.
	Done    Status = "done"
	Working Status = "working"
	Blocked Status = "blocked"
	Unknown Status = "unknown"
)

// OpenRequest describes a new pane.
type OpenRequest struct {
	Label string
	// Dir is an absolute path.
	Dir string
	// Env holds NAME=VALUE entries, which add to the server's environment.
	Env []string
	// Mark is a text that no other pane will ever have.
	Mark string
}

// Agent describes an agent to start.
type Agent struct {
	// Name is unique within the server.
	Name string
	// Kind is the name of the agent's profile, and Executable is what runs it.
	Kind       string
	Executable string
	// Args hold no control character.
	Args    []string
	Timeout time.Duration
	// MinRun is how long the agent must run to count as started, on a server that cannot judge that itself.
	MinRun time.Duration
}

// Foreground says who has a pane's keyboard.
type Foreground struct {
	ShellPID int
	// GroupPID leads the foreground process group.
	GroupPID int
	// ShellAlone reports that the foreground holds the shell and nothing else.
	ShellAlone bool
}

// Screen is what a pane shows.
type Screen struct {
	// Styled holds the rows, with their SGR sequences.
	Styled string
	Title  string
}
