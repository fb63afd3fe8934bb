package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Event is what Claude Code tells a hook.
type Event struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Dir          string `json:"cwd"`
	Reason       string `json:"reason"`
}

// ReadEvent reads a hook's input.
func ReadEvent(input io.Reader) (Event, error) {
	var event Event
	if err := json.NewDecoder(io.LimitReader(input, 1<<20)).Decode(&event); err != nil {
		return event, fmt.Errorf("the input is not a hook event of Claude Code's: %w", err)
	}
	// The agent may have changed folder since it started.
	event.Dir = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Dir)
	if !transcript.IsID(event.Conversation) || event.Dir == "" {
		return event, errors.New(`the hook event needs a UUID as "session_id", and a "cwd"`)
	}
	return event, nil
}

// finalReasons end the agent. After "clear" and "resume" it goes on, and any other is unknown.
var finalReasons = []string{"prompt_input_exit", "logout", "other"}

// Handle renews the lease of the session that an agent starts in, and releases it when the last
// agent there ends. It returns what to tell a starting agent. Outside a session it does nothing.
func Handle(ctx context.Context, m *session.Manager, event Event) (briefing string, err error) {
	entry, ok, err := sessionAt(ctx, m)
	if !ok {
		return "", err
	}
	localDir := m.Ledger.LocalDir(entry.Session.ID)
	switch event.Name {
	case "SessionStart":
		err := errors.Join(renew(ctx, m, entry), recordVisit(localDir, event.Conversation, visit{Open: true, Agent: agentProcess()}))
		return fmt.Sprintf("You are working in git-shepherd's %s. Commit your work there, and leave removing the worktree to git-shepherd.",
			subjectOf(m, entry)), err
	case "SessionEnd":
		err = recordVisit(localDir, event.Conversation, visit{})
		if err == nil && slices.Contains(finalReasons, event.Reason) && !agentAtWork(localDir) && !heldByAnother(entry) {
			_, err = m.Release(ctx, entry, false)
		}
	}
	return "", err
}

// sessionAt goes by the folder, since an agent that starts another hands on its environment.
// Only in the main checkout, which many share, must the environment name the session too.
func sessionAt(ctx context.Context, m *session.Manager) (innermost sweep.Entry, ok bool, err error) {
	entries, err := m.Sweeper.Entries(ctx)
	for _, e := range entries {
		if e.Session == nil || e.Session.Foreign || len(e.Worktree) <= len(innermost.Worktree) || !files.Within(m.Dir, e.Worktree) {
			continue
		}
		if e.Worktree != m.Repo.Root || os.Getenv(session.EnvVar) == e.Session.ID {
			innermost, ok = e, true
		}
	}
	return innermost, ok, err
}

func renew(ctx context.Context, m *session.Manager, entry sweep.Entry) error {
	if entry.Session.Released == nil {
		_, err := m.Ledger.Renew(ctx, entry.Session.ID)
		return err
	}
	return m.Sweeper.Exclusively(ctx, func() error {
		_, err := m.Ledger.Retake(ctx, entry.Session.ID, entry.Session.Holder)
		return err
	})
}

// heldByAnother reports that the lease's holder may still run, and is not the agent that is ending.
func heldByAnother(entry sweep.Entry) bool {
	holder, agent := (*proc.Identity)(entry.Session.Holder), agentProcess()
	return holder != nil && (agent == nil || agent.PID != holder.PID) && holder.State() != proc.Gone
}

func agentProcess() *proc.Identity {
	pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	identity, err := proc.Identify(pid)
	if err != nil {
		return nil
	}
	return &identity
}
