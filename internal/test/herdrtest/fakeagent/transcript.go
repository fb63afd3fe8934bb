package fakeagent

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// transcript is a conversation, saved where the real agent saves it. As with
// the real one, there is no file before the first message.
type transcript struct {
	kind, id, path, dir string
	resumed             bool
	earlier             []string
}

type entry struct {
	Type      string    `json:"type"`
	SessionID string    `json:"sessionId,omitempty"`
	Cwd       string    `json:"cwd,omitempty"`
	Time      time.Time `json:"timestamp"`
	Message   message   `json:"message,omitzero"`
	APIError  bool      `json:"isApiErrorMessage,omitempty"`
	Error     string    `json:"error,omitempty"`
	Payload   meta      `json:"payload,omitzero"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type meta struct {
	ID  string `json:"id"`
	Cwd string `json:"cwd"`
}

func openTranscript(kind string, args []string) (*transcript, error) {
	after := func(flag string) string {
		if i := slices.Index(args, flag); i >= 0 && i+1 < len(args) {
			return args[i+1]
		}
		return ""
	}
	t := &transcript{kind: kind, id: after("--session-id") + after("--resume"), resumed: after("--resume") != ""}
	t.dir, _ = os.Getwd()
	t.dir, _ = filepath.EvalSymlinks(t.dir)
	slug := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, t.dir)
	t.path = filepath.Join(os.Getenv("HOME"), "."+kind, "projects", slug, t.id+".jsonl")
	if kind == "codex" {
		t.id = strings.ToLower(rand.Text())
		t.resumed = after("resume") != ""
		if t.resumed {
			t.id = after("--no-daemon")
		}
		t.path = filepath.Join(os.Getenv("HOME"), ".codex/sessions/2026/01/01/rollout-"+t.id+".jsonl")
	}
	if !t.resumed {
		return t, nil
	}
	return t, t.load()
}

func (t *transcript) load() error {
	data, err := os.ReadFile(t.path)
	if err != nil {
		return errors.New("No conversation found with session ID: " + t.id)
	}
	for line := range strings.Lines(string(data)) {
		var e entry
		if json.Unmarshal([]byte(line), &e) == nil && e.Type == "user" {
			t.earlier = append(t.earlier, fmt.Sprintf("> %.60q", e.Message.Content[0].Text))
		}
	}
	return nil
}

func (t *transcript) add(text string, limited bool) {
	if _, err := os.Stat(t.path); err != nil && t.kind == "codex" {
		appendJSON(t.path, entry{Type: "session_meta", Time: time.Now(), Payload: meta{ID: t.id, Cwd: t.dir}})
	}
	turn := func(role, text string) entry {
		said := message{Role: role, Content: []block{{Type: "text", Text: text}}}
		return entry{Type: role, SessionID: t.id, Cwd: t.dir, Time: time.Now(), Message: said}
	}
	answer := turn("assistant", "Done.")
	if limited {
		answer = turn("assistant", "You've hit your limit")
		answer.APIError = true
		answer.Error = "rate_limit"
	}
	appendJSON(t.path, turn("user", text))
	appendJSON(t.path, answer)
}
