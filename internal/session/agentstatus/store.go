package agentstatus

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

var statusFormat = files.Format{Version: 1}

// Store is the folder of a repository's status files.
type Store struct{ dir string }

// Of returns a repository's store.
func Of(repo *git.Repo) Store { return Store{dir: repo.StateDir("agents")} }

func (s Store) path(conversation string) string { return filepath.Join(s.dir, conversation+".json") }

// Agents reads every agent's status. A file that cannot be read is left out.
func (s Store) Agents() Agents {
	entries, _ := os.ReadDir(s.dir)
	var agents Agents
	for _, entry := range entries {
		conversation, isStatus := strings.CutSuffix(entry.Name(), ".json")
		if !isStatus {
			continue
		}
		agent, found := s.read(conversation)
		if agent.CutOff && !agent.lostItsHost() {
			s.forgetIfClosed(agent)
		} else if found {
			agents = append(agents, agent.corrected())
		}
	}
	agents.sort()
	return agents
}

// Hear records what an event says of an agent. It reports the new status, and whether that is a change.
func (s Store) Hear(event Event, agent Agent) (status Status, changed bool, err error) {
	if event.Ends() {
		return "", false, s.hearEnd(event, agent)
	}
	if event.Name == "SessionStart" {
		s.forgetDead(agent.Worktree)
	}
	before, _ := s.read(agent.Conversation)
	before = before.corrected()
	agent.Status = event.after(before.Status)
	if agent.Status == "" || agent.Status == Interrupted {
		return "", false, nil
	}
	changed = agent.Status != before.Status
	agent.Since = before.Since
	if changed {
		agent.Since = time.Now().UTC()
	}
	agent.Transcript = event.Transcript
	if info, err := os.Stat(event.Transcript); err == nil {
		agent.TranscriptSize = info.Size()
	}
	return agent.Status, changed, s.write(agent)
}

// MarkSeen notes that the owner has looked at an agent, so that a finished turn no longer calls for them.
func (s Store) MarkSeen(conversation string) error {
	agent, found := s.read(conversation)
	if !found || agent.Status != Done {
		return nil
	}
	agent.Status = Idle
	return s.write(agent)
}

// forgetDead drops the crashed agents that a new one in worktree replaces, and those whose worktree is gone.
func (s Store) forgetDead(worktree string) {
	for _, agent := range s.Agents() {
		dead := agent.Process == nil || agent.Process.State() == proc.Gone
		replaced := agent.Status == Interrupted && agent.Worktree == worktree
		if replaced || (dead && !files.Exists(agent.Worktree)) {
			_ = os.Remove(s.path(agent.Conversation)) // It is tried again at the next start.
		}
	}
}

func (s Store) read(conversation string) (agent Agent, found bool) {
	found, err := statusFormat.Read(s.path(conversation), &agent)
	if err != nil {
		return Agent{}, false
	}
	return agent, found
}

func (s Store) write(agent Agent) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return statusFormat.Write(s.path(agent.Conversation), agent)
}
