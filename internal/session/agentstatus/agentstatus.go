// Package agentstatus keeps what agents say of themselves through their own hooks,
// so that an agent in any terminal shows whether it works, or waits for its owner.
//
// Each conversation has one small file, which its hooks replace. Nothing here
// writes a ref or takes a lock, and no sweep relies on it.
package agentstatus

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// Status is what an agent is doing.
type Status string

// The statuses.
const (
	Blocked     Status = "blocked"     // it asks a question, or for permission
	Interrupted Status = "interrupted" // a crash or a reboot ended it
	Done        Status = "done"        // it has finished a turn that its owner has not seen
	Working     Status = "working"
	Idle        Status = "idle"
)

// byUrgency decides which agent speaks for a worktree that has several.
var byUrgency = []Status{Blocked, Done, Working, Idle, Interrupted}

// NeedsOwner reports whether the agent will do no more until a person looks.
func (s Status) NeedsOwner() bool { return s == Blocked || s == Done || s == Interrupted }

// Agent is the last word from one conversation.
type Agent struct {
	Kind         string    `json:"kind"`
	Conversation string    `json:"conversation"`
	Status       Status    `json:"status"`
	Since        time.Time `json:"since"`
	Worktree     string    `json:"worktree"`
	// Session is the ID in the agent's environment. It matters only in the main checkout, which sessions share.
	Session string         `json:"session,omitempty"`
	Process *proc.Identity `json:"process,omitempty"`
	Tmux    TmuxPane       `json:"tmux,omitzero"`
	// CutOff notes that a signal ended the agent. It counts as interrupted only once its machine or its tmux has ended.
	CutOff bool `json:"cut_off,omitempty"`
	// Transcript had TranscriptSize bytes when the status was written.
	Transcript     string `json:"transcript,omitempty"`
	TranscriptSize int64  `json:"transcript_size,omitempty"`
}

// TmuxPane is where an agent runs, if that is in tmux.
type TmuxPane struct {
	Socket string `json:"socket"`
	// ServerPID tells this server from a later one on the same socket, which numbers its panes afresh.
	ServerPID string `json:"server_pid"`
	ID        string `json:"id"`
}

// corrected adds what no hook reports: a crash, and the Escape key.
func (a Agent) corrected() Agent {
	switch {
	case a.Process != nil && a.Process.State() == proc.Gone:
		a.Status = Interrupted
	case (a.Status == Working || a.Status == Blocked) && a.stoppedByOwner():
		a.Status = Idle
	}
	return a
}

// stoppedByOwner looks for the line that Claude Code writes when Escape ends a turn or refuses a permission.
func (a Agent) stoppedByOwner() bool {
	const marker = `"text":"[Request interrupted by user`
	const tailBytes = 256 << 10
	transcript, err := os.Open(a.Transcript)
	if err != nil {
		return false
	}
	defer transcript.Close()
	info, err := transcript.Stat()
	if err != nil {
		return false
	}
	start := max(a.TranscriptSize, info.Size()-tailBytes)
	added, _ := io.ReadAll(io.NewSectionReader(transcript, start, tailBytes))
	return bytes.Contains(added, []byte(marker))
}

// Agents are those of one repository, the most urgent first.
type Agents []Agent

func (agents Agents) sort() {
	slices.SortFunc(agents, func(a, b Agent) int {
		urgency := slices.Index(byUrgency, a.Status) - slices.Index(byUrgency, b.Status)
		return cmp.Or(urgency, b.Since.Compare(a.Since))
	})
}

// In returns the agent that speaks for a linked worktree.
func (agents Agents) In(worktree string) (Agent, bool) {
	return agents.first(func(a Agent) bool { return a.Worktree == worktree })
}

// InSharedCheckout returns the agent that speaks for one of the sessions in the main checkout.
func (agents Agents) InSharedCheckout(checkout, sessionID string) (Agent, bool) {
	return agents.first(func(a Agent) bool { return a.Worktree == checkout && a.Session == sessionID })
}

func (agents Agents) first(matches func(Agent) bool) (Agent, bool) {
	i := slices.IndexFunc(agents, matches)
	if i < 0 {
		return Agent{}, false
	}
	return agents[i], true
}
