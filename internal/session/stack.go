package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Stack says which session another is built on. The zero Stack is none.
type Stack struct {
	// Parent is an ID. IDs are reused, so Opened names the commit that opened its lease.
	Parent string `json:"parent,omitempty"`
	Opened string `json:"opened,omitempty"`
	// Fork is the parent's tip when the child last took it.
	Fork string `json:"fork,omitempty"`
}

const stackVersion = 1

type stackRecord struct {
	Version int `json:"version"`
	Stack
}

func (m *Manager) stackPath(id string) string {
	return filepath.Join(m.Ledger.LocalDir(id), "stack.json")
}

// StackOf returns what a session is built on.
func (m *Manager) StackOf(id string) (Stack, error) {
	data, err := os.ReadFile(m.stackPath(id))
	if errors.Is(err, os.ErrNotExist) {
		return Stack{}, nil
	}
	if err != nil {
		return Stack{}, err
	}
	var record stackRecord
	if json.Unmarshal(data, &record) != nil || record.Version != stackVersion || !git.IsID(record.Fork) {
		return Stack{}, fmt.Errorf("%s is damaged or too new; upgrade git-shepherd, or remove that file",
			m.stackPath(id))
	}
	return record.Stack, nil
}

// SetStack records what a session is built on.
func (m *Manager) SetStack(id string, stack Stack) error {
	if stack == (Stack{}) {
		return os.RemoveAll(m.stackPath(id))
	}
	data, err := json.Marshal(stackRecord{Version: stackVersion, Stack: stack})
	if err != nil {
		return err
	}
	return files.Write(m.stackPath(id), append(data, '\n'), 0o600)
}
