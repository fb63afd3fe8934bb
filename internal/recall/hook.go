package recall

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Event is the start or the end of a conversation of Claude Code's.
type Event struct {
	// Name is SessionStart or SessionEnd.
	Name         string
	Conversation string
	// Reason says why it ends.
	Reason string
}

// finalReasons end the agent. After "clear" and "resume" it goes on, and any other is unknown.
var finalReasons = []string{"prompt_input_exit", "logout", "other"}

// Handle renews the lease of the session that an agent starts in, and releases it when the last
// agent there ends. It returns what to tell a starting agent. Outside a session it does nothing.
func Handle(ctx context.Context, m *session.Manager, event Event) (briefing string, err error) {
	entry, ok, err := SessionAt(ctx, m)
	if !ok {
		return "", err
	}
	switch event.Name {
	case "SessionStart":
		return briefingFor(m, entry), agentStarted(ctx, m, entry, event)
	case "SessionEnd":
		return "", agentEnded(ctx, m, entry, event)
	}
	return "", err
}

func briefingFor(m *session.Manager, entry sweep.Entry) string {
	return fmt.Sprintf("You are working in git-shepherd's %s. "+
		"Commit your work there, and leave removing the worktree to git-shepherd.", subjectOf(m, entry))
}

func agentStarted(ctx context.Context, m *session.Manager, entry sweep.Entry, event Event) error {
	renewErr := renew(ctx, m, entry)
	opened := visit{Open: true, Agent: agentProcess()}
	return errors.Join(renewErr, recordVisit(m.Ledger.LocalDir(entry.Session.ID), event.Conversation, opened))
}

func agentEnded(ctx context.Context, m *session.Manager, entry sweep.Entry, event Event) error {
	localDir := m.Ledger.LocalDir(entry.Session.ID)
	if err := recordVisit(localDir, event.Conversation, visit{}); err != nil {
		return err
	}
	if !slices.Contains(finalReasons, event.Reason) || agentAtWork(localDir) || heldByAnother(entry) {
		return nil
	}
	if entry.Tip == entry.Session.Start {
		// The agent has only talked so far. The grace keeps its session, for the conversation to go on in.
		_, err := m.Ledger.Renew(ctx, entry.Session.ID)
		return err
	}
	_, err := m.Release(ctx, entry, false)
	return err
}

// SessionAt finds the session that an agent works in. It goes by the folder, since an agent
// that starts another hands on its environment.
// Only in the main checkout, which many share, must the environment name the session too.
func SessionAt(ctx context.Context, m *session.Manager) (innermost sweep.Entry, ok bool, err error) {
	entries, err := m.Sweeper.Entries(ctx)
	for _, e := range entries {
		if e.Session == nil || e.Session.Foreign || !files.Within(m.Dir, e.Worktree) {
			continue
		}
		meant := e.Worktree != m.Repo.Root || os.Getenv(session.EnvVar) == e.Session.ID
		if meant && len(e.Worktree) > len(innermost.Worktree) {
			innermost = e
		}
	}
	return innermost, innermost.Session != nil, err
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
	holder := (*proc.Identity)(entry.Session.Holder)
	agent := agentProcess()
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
