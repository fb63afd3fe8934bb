package launch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// longestArgument keeps the agent's command line short: a terminal may take no more than 1,024 bytes in a line.
const longestArgument = 500

// beginTask starts the agent in a new pane, and gives it its first message.
func (l *launcher) beginTask(ctx context.Context) error {
	paths, err := l.session.UploadImages()
	if err != nil {
		return err
	}
	message, err := agent.Message(l.profile.Attach(taskText(l.session), paths))
	if err != nil {
		return err
	}
	if l.profile.PastesTask() {
		return l.beginByPaste(ctx, message)
	}
	return l.beginByArgument(ctx, message)
}

func taskText(s *fleet.Session) string {
	text := s.Agent.Prompt
	if s.Agent.Issue != "" {
		text += "\n\nThe issue: " + s.Agent.Issue
	}
	if s.Flags().Plan.Phase == ledger.Planning {
		text += "\n\nPlan before you change anything. Write the plan to " + s.Fleet.PlanFile(s.Entry) +
			", then stop and wait: you will be told when it is approved."
	}
	return text
}

func (l *launcher) beginByPaste(ctx context.Context, message string) error {
	s := l.session
	opened, err := l.openPane(ctx)
	if err != nil {
		return err
	}
	terminal, err := l.runAgent(ctx, opened, agent.Launch{})
	if err != nil {
		return err
	}
	earlier := rollouts(s, l.profile)
	err = terminal.Send(ctx, message)
	l.prompted = terminal.Typed()
	if err != nil {
		return fmt.Errorf("the prompt could not be delivered: %w", err)
	}
	if l.profile.Conversation == agent.CodexRollout {
		// Finding none is no failure: resume looks again.
		_, _ = pane.Poll(ctx, 50*time.Millisecond, s.Fleet.Settings.AgentTimeout/6, func() (bool, error) {
			s.Agent.Conversation = onlyNewRollout(s, l.profile, earlier)
			return s.Agent.Conversation != "", nil
		})
	}
	return s.Save()
}

// beginByArgument starts an agent with its task on its command line. A long message goes in a file.
func (l *launcher) beginByArgument(ctx context.Context, message string) error {
	if len(message) > longestArgument || strings.ContainsFunc(message, unicode.IsControl) {
		path := filepath.Join(l.session.UploadsDir(), "task.md")
		if err := files.Write(path, []byte(message+"\n"), 0o600); err != nil {
			return err
		}
		message = "Your task is in the file " + path + ". Read it, and carry it out."
	}
	opened, err := l.openPane(ctx)
	if err != nil {
		return err
	}
	_, err = l.runAgent(ctx, opened, agent.Launch{Prompt: message})
	l.prompted = err == nil || !l.session.Agent.Pane.Vacant()
	return err
}

// rollouts returns the conversations that Codex has had in the session's folder.
func rollouts(s *fleet.Session, profile *agent.Profile) []string {
	if profile.Conversation != agent.CodexRollout {
		return nil
	}
	// The lease's time is in whole seconds.
	return agent.CodexConversations(s.Worktree, s.Session.Created.Add(-time.Second))
}

// onlyNewRollout returns the conversation that is not among earlier, or "" unless there is exactly one.
func onlyNewRollout(s *fleet.Session, profile *agent.Profile, earlier []string) string {
	found := slices.DeleteFunc(rollouts(s, profile), func(id string) bool { return slices.Contains(earlier, id) })
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
