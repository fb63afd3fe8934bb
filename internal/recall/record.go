package recall

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// visit records that a conversation ran in a session. Each has a
// file of its own, so that agents that start at once need no lock.
type visit struct {
	// Open is true from the conversation's start to its end.
	Open bool `json:"open,omitempty"`
	// Agent is the process that has the conversation open, if that is known.
	Agent *proc.Identity `json:"agent,omitempty"`
}

var visitFormat = files.Format{Version: 1}

func visitsDir(localDir string) string { return filepath.Join(localDir, "conversations") }

func visitPath(localDir, id string) string { return filepath.Join(visitsDir(localDir), id+".json") }

func recordVisit(localDir, id string, v visit) error {
	if err := os.MkdirAll(visitsDir(localDir), 0o700); err != nil {
		return err
	}
	return visitFormat.Write(visitPath(localDir, id), v)
}

// recordedIn returns the IDs of the conversations that ran in a session.
func recordedIn(localDir string) (ids []string) {
	entries, _ := os.ReadDir(visitsDir(localDir))
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// agentAtWork reports whether any of a session's conversations may still be open.
func agentAtWork(localDir string) bool {
	for _, id := range recordedIn(localDir) {
		var v visit
		if found, _ := visitFormat.Read(visitPath(localDir, id), &v); !found {
			return true // it cannot be read, so it may be open
		}
		if v.Open && (v.Agent == nil || v.Agent.State() != proc.Gone) {
			return true
		}
	}
	return false
}

// worktreeIn returns where a session's worktree was made. It also works
// on private files that are in the trash, where the ledger does not look.
func worktreeIn(localDir string) string {
	if localDir == "" {
		return ""
	}
	var local struct{ Worktree string }
	data, err := files.ReadText(filepath.Join(localDir, "session.json"))
	if err != nil || json.Unmarshal(data, &local) != nil {
		return ""
	}
	return local.Worktree
}
