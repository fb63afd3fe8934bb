package agent

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// CodexConversations returns the IDs of the conversations that Codex began in
// dir and has written to since a time, oldest first.
func CodexConversations(dir string, since time.Time) []string {
	home := os.Getenv("CODEX_HOME")
	if home == "" {
		user, _ := os.UserHomeDir()
		home = filepath.Join(user, ".codex")
	}
	wanted, err := os.Stat(dir)
	if err != nil {
		return nil
	}
	// The names hold the date and time, so they sort by age.
	files, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*.jsonl")
	var ids []string
	for _, file := range files {
		path := filepath.Join(home, file)
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(since) {
			continue
		}
		id, began := rolloutMeta(path)
		if info, err := os.Stat(began); err == nil && id != "" && os.SameFile(info, wanted) {
			ids = append(ids, id)
		}
	}
	return ids
}

// rolloutMeta reads a rollout's first record. It is empty while half written.
func rolloutMeta(path string) (id, dir string) {
	file, err := os.Open(path)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	var record struct {
		Type    string
		Payload struct {
			ID, Cwd string
			// Source is an object for a sub-agent, whose conversation is not the pane's.
			Source string
		}
	}
	if json.NewDecoder(io.LimitReader(file, 4<<20)).Decode(&record) != nil || record.Type != "session_meta" {
		return "", ""
	}
	return record.Payload.ID, record.Payload.Cwd
}
