package ledger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Local is what only this clone knows of a session. It lives in a file, since
// `push --mirror` would publish a ref.
type Local struct {
	// Worktree is where the worktree was made.
	Worktree string `json:"worktree"`
	// Starting is the process that is still making the worktree.
	Starting *Holder `json:"starting,omitempty"`
}

type localRecord struct {
	header
	Local
}

// LocalDir returns the folder for a session's private files. It goes to the
// trash with the session, and comes back with it.
func (l *Ledger) LocalDir(id string) string {
	if !ValidID(id) {
		id = "invalid" // never a path that a record chose
	}
	return l.repo.StateDir("local", id)
}

func (l *Ledger) localPath(id string) string { return filepath.Join(l.LocalDir(id), "session.json") }

// Local reads a session's private record. One that has none gets the zero Local.
func (l *Ledger) Local(id string) (Local, error) {
	data, err := os.ReadFile(l.localPath(id))
	if errors.Is(err, os.ErrNotExist) {
		return Local{}, nil
	}
	var record localRecord
	if err == nil {
		err = decode(data, &record)
	}
	if err != nil {
		return Local{}, fmt.Errorf("%s cannot be read: %w", l.localPath(id), err)
	}
	return record.Local, nil
}

// SetLocal writes a session's private record.
func (l *Ledger) SetLocal(id string, local Local) error {
	if err := os.MkdirAll(filepath.Dir(l.LocalDir(id)), 0o777); err != nil {
		return err
	}
	if err := os.MkdirAll(l.LocalDir(id), 0o700); err != nil {
		return err
	}
	return files.Write(l.localPath(id), encode(localRecord{current, local}), 0o600)
}
