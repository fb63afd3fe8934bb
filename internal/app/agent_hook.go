package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// The agents whose hooks call AgentHook.
const (
	ClaudeCode = agentstatus.Claude
	Codex      = agentstatus.Codex
)

// AgentHookRequest is one call of an agent's hook.
type AgentHookRequest struct {
	Caller
	// Agent is ClaudeCode or Codex.
	Agent string
	// Input is the event, as the agent wrote it.
	Input io.Reader
}

// hookEvent is what an agent tells its hook.
type hookEvent struct {
	agentstatus.Event
	Conversation string `json:"session_id"`
	Dir          string `json:"cwd"`
	// WorktreeName is the worktree to make, and WorktreePath the one to remove.
	WorktreeName string `json:"name"`
	WorktreePath string `json:"worktree_path"`
}

// AgentHook handles one event of an agent's hooks. Its report is empty if the agent is to be told nothing.
func AgentHook(ctx context.Context, request AgentHookRequest) (*report.AgentHook, error) {
	event, err := request.readEvent()
	if err != nil {
		return nil, err
	}
	request.Dir = event.Dir
	switch event.Name {
	case "WorktreeCreate":
		return request.createWorktree(ctx, event.WorktreeName)
	case "WorktreeRemove":
		return &report.AgentHook{}, request.removeWorktree(ctx, event.WorktreePath)
	}
	// A failed write is not reported, or the agent would show it at every turn. The next event tries again.
	_ = request.recordStatus(ctx, event)
	if request.Agent == ClaudeCode && (event.Name == "SessionStart" || event.Ends()) {
		return request.tendLease(ctx, event)
	}
	return &report.AgentHook{}, nil
}

func (r AgentHookRequest) readEvent() (hookEvent, error) {
	// An event carries a whole prompt, or all that a tool printed.
	const maxEventSize = 64 << 20
	var event hookEvent
	if err := json.NewDecoder(io.LimitReader(r.Input, maxEventSize)).Decode(&event); err != nil {
		return event, fmt.Errorf("the input is not a hook event of an agent's: %w", err)
	}
	if r.Agent == ClaudeCode {
		// The agent may have changed folder since it started.
		event.Dir = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), event.Dir)
	}
	if !transcript.IsID(event.Conversation) || event.Dir == "" {
		return event, errors.New(`the hook event needs a UUID as "session_id", and a "cwd"`)
	}
	return event, nil
}

// recordStatus runs after every tool call, so it starts one git, and reads no ref.
func (r AgentHookRequest) recordStatus(ctx context.Context, event hookEvent) error {
	repo, err := git.Locate(ctx, event.Dir)
	if err != nil {
		return err
	}
	// The hooks are installed for every project, and leave no trace in one that does not use us.
	if !files.Exists(repo.StateDir()) {
		return nil
	}
	worktree := git.CheckoutAround(files.RealPath(event.Dir))
	agent := agentstatus.Caller(r.Agent, event.Conversation, worktree, os.Getenv(session.EnvVar))
	status, changed, err := agentstatus.Of(repo).Hear(event.Event, agent)
	if err != nil || !changed || !status.NeedsOwner() {
		return err
	}
	agent.Status = status
	return r.notify(ctx, repo, agent)
}

func (r AgentHookRequest) notify(ctx context.Context, repo *git.Repo, agent agentstatus.Agent) error {
	config, err := repo.Config(ctx)
	if err != nil || !settings.Notify.IsSet(config) {
		return err
	}
	manager, err := r.open(ctx)
	if err != nil {
		return err
	}
	notice := agentstatus.Notice{Agent: agent, Name: filepath.Base(agent.Worktree)}
	if entry, found, _ := recall.SessionAt(ctx, manager); found {
		notice.SessionID = entry.Session.ID
		notice.Name = cmp.Or(entry.Session.Name, entry.Session.ID)
	}
	return notice.Send(settings.Notify.Value(config), repo.Root)
}

// tendLease renews or releases the lease of the session that a conversation runs in.
func (r AgentHookRequest) tendLease(ctx context.Context, event hookEvent) (*report.AgentHook, error) {
	if !files.Exists(event.Dir) {
		return &report.AgentHook{}, nil
	}
	manager, err := r.open(ctx)
	if IsNotRepository(err) {
		return &report.AgentHook{}, nil
	}
	if err != nil {
		return nil, err
	}
	if event.CutsOff(r.Agent) {
		return &report.AgentHook{}, keepForResume(ctx, manager, event)
	}
	if event.Switches() {
		if err := r.followConversation(ctx, manager, event); err != nil {
			r.complain(err)
		}
	}
	briefing, err := recall.Handle(ctx, manager, recall.Event{
		Name:         event.Name,
		Conversation: event.Conversation,
		Reason:       event.Reason,
	})
	if err != nil || briefing == "" {
		return &report.AgentHook{}, err
	}
	told := report.ClaudeContext{Event: event.Name, Text: briefing}
	return &report.AgentHook{Briefing: &report.ClaudeHook{Output: told}}, nil
}

// keepForResume renews the lease of an agent that a signal ended. `resume --all` passes over a released session.
func keepForResume(ctx context.Context, manager *session.Manager, event hookEvent) error {
	// An end without a reason is noted, and releases nothing.
	end := recall.Event{Name: event.Name, Conversation: event.Conversation}
	if _, err := recall.Handle(ctx, manager, end); err != nil {
		return err
	}
	entry, found, err := recall.SessionAt(ctx, manager)
	if !found || entry.Session.Released != nil {
		return err
	}
	_, err = manager.Ledger.Renew(ctx, entry.Session.ID)
	return err
}

// followConversation tells the session which conversation its agent now has. tmux does not know that.
func (r AgentHookRequest) followConversation(ctx context.Context, manager *session.Manager, event hookEvent) error {
	entry, found, err := recall.SessionAt(ctx, manager)
	if !found {
		return err
	}
	agents, err := fleetOf(ctx, manager)
	if err != nil {
		return err
	}
	speaker := agentstatus.Caller(r.Agent, event.Conversation, entry.Worktree, entry.Session.ID)
	return agents.SessionOf(entry).FollowConversation(ctx, speaker)
}
