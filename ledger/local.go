package ledger

import (
	"os"
	"path/filepath"
)

// Local is what only this clone knows of a session. It lives in a file, since
// `push --mirror` would publish a ref.
type Local struct {
	// Worktree is where the worktree was made.
	Worktree string `json:"worktree"`
	// Starting is the process that is still making the worktree.
	Starting *Holder `json:"starting,omitempty"`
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

// Local reads a session's private record. A session without a record gets the zero Local.
func (l *Ledger) Local(id string) (Local, error) {
	var local Local
	if _, err := format.Read(l.localPath(id), &local); err != nil {
		return Local{}, err
	}
	return local, nil
}

// SetLocal writes a session's private record.
func (l *Ledger) SetLocal(id string, local Local) error {
	// Only the session's own folder is private.
	if err := os.MkdirAll(filepath.Dir(l.LocalDir(id)), 0o777); err != nil {
		return err
	}
	if err := os.MkdirAll(l.LocalDir(id), 0o700); err != nil {
		return err
	}
	return format.Write(l.localPath(id), local)
}
