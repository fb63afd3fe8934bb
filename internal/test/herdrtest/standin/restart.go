//go:build unix

package standin

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// savedWorkspace is what outlasts a restart. The stand-in keeps only a workspace's first pane.
type savedWorkspace struct {
	Number       int
	Label        string
	PaneLabel    string
	Dir          string
	Conversation *conversationInfo
}

// resumeCommands are how herdr resumes the agents whose conversation it knows.
var resumeCommands = map[string]string{"claude": "claude --resume ", "codex": "codex resume "}

func (s *server) stateFile() string { return filepath.Join(filepath.Dir(s.socket), "session.json") }

func (s *server) save() {
	var saved []savedWorkspace
	for _, w := range s.workspaces {
		p := w.tabs[0].panes[0]
		saved = append(saved, savedWorkspace{
			Number:       w.serial,
			Label:        w.label,
			PaneLabel:    p.label,
			Dir:          p.dir,
			Conversation: p.conversation,
		})
	}
	_ = os.WriteFile(s.stateFile(), []byte(jsonLine(saved)), 0o600)
}

// restore brings each workspace back under its old ID, with a new shell that lacks the variables of --env.
func (s *server) restore() {
	s.mu.Lock()
	defer s.mu.Unlock()
	var saved []savedWorkspace
	data, _ := os.ReadFile(s.stateFile())
	_ = json.Unmarshal(data, &saved)
	for _, w := range saved {
		s.created = w.Number - 1
		p, err := s.spawn(s.addWorkspace(w.Label).addTab(""), w.Dir, nil)
		if err != nil {
			continue
		}
		p.label = w.PaneLabel
		p.conversation = w.Conversation
		if c := w.Conversation; c != nil {
			p.send(resumeCommands[c.Agent] + c.Value + "\r")
		}
	}
}

// handOff acts as a newer server that has taken over the panes.
func (s *server) handOff(request) any {
	for _, w := range s.workspaces {
		w.tokens = nil
	}
	for _, p := range s.panes() {
		p.handOff()
		p.status = "unknown"
	}
	return Call{Stderr: "live handoff complete\n"}
}
