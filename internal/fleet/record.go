package fleet

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

const (
	recordFile = "agent.json"
)

// Task is what an agent is started with.
type Task struct {
	Kind   string `json:"kind"`
	Model  string `json:"model,omitempty"`
	Prompt string `json:"prompt"`
	// Issue is text added to the prompt.
	Issue string `json:"issue,omitempty"`
	Role  string `json:"role,omitempty"`
	// Args go to the agent as they are.
	Args []string `json:"args,omitempty"`
	// Images are paths of files. In a Record they are names in its folder "images".
	Images []string `json:"images,omitempty"`
}

var recordFormat = files.Format{Version: 1}

// Record is what only this clone knows of a session's agent.
type Record struct {
	Task
	// From is the commit that the session was asked to start at, if it was not the base.
	From string `json:"from,omitempty"`
	// Branch is the existing branch that the session was asked to take.
	Branch       string `json:"branch,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Pane         *Pane  `json:"pane,omitempty"`
	// Settled names the usage limit in the transcript that was retried or archived.
	Settled string `json:"settled,omitempty"`
	// Preview is what watch remembers of an idle preview.
	Preview idlePreview `json:"preview,omitzero"`
}

// Pane is a terminal that we opened.
type Pane struct {
	Server     Server `json:"server"`
	TerminalID string `json:"terminal_id"`
	// Shell is the pane's shell. Its name tells it from a program that it became by exec.
	Shell     proc.Identity `json:"shell"`
	ShellName string        `json:"shell_name"`
}

// ReadRecord reads the record in a session's private folder, which may be in
// the trash. It returns nil for a session that never had an agent.
func ReadRecord(localDir string) (*Record, error) {
	var record Record
	found, err := recordFormat.Read(filepath.Join(localDir, recordFile), &record)
	if err != nil {
		return nil, fmt.Errorf("%w; upgrade git-shepherd, or mend or remove that file", err)
	}
	if !found {
		return nil, nil
	}
	return &record, nil
}

func (s *Seat) localDir() string { return s.fleet.Ledger.LocalDir(s.ID()) }

// save writes the record. Hold the seat's lock, unless nobody else knows the session yet.
func (s *Seat) save() error {
	return recordFormat.Write(filepath.Join(s.localDir(), recordFile), s.Agent)
}

// locked runs do on the latest record, while no other command types into the
// pane or replaces it. Otherwise a screen that was read could change
// before the typing.
func (s *Seat) locked(ctx context.Context, do func() error) error {
	if err := s.needAgent(); err != nil {
		return err
	}
	return s.Lock(ctx, "agent", func() error {
		if s.Agent, s.Err = ReadRecord(s.localDir()); s.Agent == nil {
			return s.needAgent()
		}
		return do()
	})
}

// Lock runs do while holding the session's lock of that name.
func (s *Seat) Lock(ctx context.Context, name string, do func() error) error {
	waiting, cancel := context.WithTimeout(ctx, 4*s.fleet.agentTimeout+time.Minute)
	defer cancel()
	lock := flock.New(filepath.Join(s.localDir(), name+".lock"))
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); err != nil {
		return fmt.Errorf("session %s is busy with another command, or has just gone (%w); try again", s.ID(), err)
	}
	defer lock.Close()
	return do()
}

// update changes the record under the lock.
func (s *Seat) update(ctx context.Context, change func(*Record)) error {
	return s.locked(ctx, func() error {
		change(s.Agent)
		return s.save()
	})
}
