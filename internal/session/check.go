package session

import (
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// lastCheck is how shepherd.check last ended for a session.
type lastCheck struct {
	// FailedAt is the session's tip when the check failed. It is empty if the check passed.
	FailedAt string `json:"failed_at"`
}

var checkFormat = files.Format{Version: 1}

func (m *Manager) lastCheckPath(id string) string {
	return filepath.Join(m.Ledger.LocalDir(id), "check.json")
}

// CheckLog returns the file that takes the output of an entry's check.
func (m *Manager) CheckLog(entry sweep.Entry) string {
	if entry.Session == nil {
		return m.Repo.StateDir("check.log")
	}
	return filepath.Join(m.Ledger.LocalDir(entry.Session.ID), "check.log")
}

// NoteCheck records how a session's check ended.
func (m *Manager) NoteCheck(entry sweep.Entry, passed bool) error {
	if entry.Session == nil {
		return nil
	}
	check := lastCheck{}
	if !passed {
		check.FailedAt = entry.Tip
	}
	return checkFormat.Write(m.lastCheckPath(entry.Session.ID), check)
}

// FailedCheck reports that a session's check has failed, and that it has made no commit since.
func (m *Manager) FailedCheck(entry sweep.Entry) bool {
	if entry.Session == nil || entry.Session.Foreign || entry.Tip == "" {
		return false
	}
	var check lastCheck
	_, err := checkFormat.Read(m.lastCheckPath(entry.Session.ID), &check)
	return err == nil && check.FailedAt == entry.Tip
}
