// Package record keeps what only this clone knows of a session's agent: its task, its
// conversation and its pane. The record is one file in the session's private folder.
package record

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

const fileName = "agent.json"

var format = files.Format{Version: 1}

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

// Record is one session's agent.
type Record struct {
	Task
	// From is the commit that the session was asked to start at, if it was not the base.
	From string `json:"from,omitempty"`
	// Branch is the existing branch that the session was asked to take.
	Branch       string `json:"branch,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Pane is nil while the session has none.
	Pane *Pane `json:"-"`
	// HandledLimit names the usage limit in the transcript that was retried or archived.
	HandledLimit string `json:"settled,omitempty"`
	// Preview is what watch remembers of an idle preview.
	Preview IdlePreview `json:"preview,omitzero"`
}

// IdlePreview tracks one dev server while its agent does nothing.
type IdlePreview struct {
	Key     string    `json:"key"`
	Since   time.Time `json:"since"`
	Signals int       `json:"signals,omitempty"`
}

// stored is a record as its file has it. A pane of tmux has a key of its own,
// so that a release which knows only herdr never takes tmux's socket for herdr's.
type stored struct {
	Record
	HerdrPane *Pane `json:"pane,omitempty"`
	TmuxPane  *Pane `json:"tmux_pane,omitempty"`
}

// Read reads the record in a session's private folder, which may be in
// the trash. It returns nil for a session that never had an agent.
func Read(localDir string) (*Record, error) {
	var file stored
	found, err := format.Read(filepath.Join(localDir, fileName), &file)
	if err != nil {
		return nil, fmt.Errorf("%w; upgrade git-shepherd, or mend or remove that file", err)
	}
	if !found {
		return nil, nil
	}
	switch {
	case file.HerdrPane != nil:
		file.Pane = file.HerdrPane
		file.Pane.Server.Program = pane.Herdr
	case file.TmuxPane != nil:
		file.Pane = file.TmuxPane
		file.Pane.Server.Program = pane.Tmux
	}
	return &file.Record, nil
}

// Write replaces the record in a session's private folder.
func (r *Record) Write(localDir string) error {
	file := stored{Record: *r}
	if r.Pane != nil && r.Pane.Server.Program == pane.Tmux {
		file.TmuxPane = r.Pane
	} else {
		file.HerdrPane = r.Pane
	}
	return format.Write(filepath.Join(localDir, fileName), file)
}

// Create is Write, but leaves a record that is there already.
func (r *Record) Create(localDir string) error {
	if files.Exists(filepath.Join(localDir, fileName)) {
		return nil
	}
	return r.Write(localDir)
}

// Remove removes the record in a session's private folder.
func Remove(localDir string) error {
	return files.IgnoreMissing(os.Remove(filepath.Join(localDir, fileName)))
}
