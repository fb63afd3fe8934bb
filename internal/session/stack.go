package session

import (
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

var stackFormat = files.Format{Version: 1}

func (m *Manager) stackPath(id string) string {
	return filepath.Join(m.Ledger.LocalDir(id), "stack.json")
}

// StackOf returns what a session is built on.
func (m *Manager) StackOf(id string) (Stack, error) {
	var stack Stack
	found, err := stackFormat.Read(m.stackPath(id), &stack)
	if err != nil || (found && !git.IsID(stack.Fork)) {
		return Stack{}, fmt.Errorf("%s is damaged or too new; upgrade git-shepherd, or remove that file",
			m.stackPath(id))
	}
	return stack, nil
}

// SetStack records what a session is built on.
func (m *Manager) SetStack(id string, stack Stack) error {
	if stack == (Stack{}) {
		return os.RemoveAll(m.stackPath(id))
	}
	return stackFormat.Write(m.stackPath(id), stack)
}
