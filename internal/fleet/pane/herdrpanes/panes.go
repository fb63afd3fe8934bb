package herdrpanes

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// herdr accepts a start's timeout only within these bounds.
const (
	shortestStart = 3100 * time.Millisecond
	longestStart  = 5 * time.Minute
)

// The sidebar shows a session's state where the user's configuration says $shepherd.
const (
	tokenSource = "git-shepherd"
	tokenName   = "shepherd"
)

func convert(p herdr.Pane) pane.Pane {
	converted := pane.Pane{
		ID:       p.ID,
		Terminal: p.TerminalID,
		Mark:     p.Label,
		Group:    p.WorkspaceID,
		Tab:      p.TabID,
		Dir:      p.Dir,
		Agent:    p.Kind,
		Status:   pane.Status(p.Status),
		Title:    p.TerminalTitle,
		Scrolled: p.Scroll != nil && p.Scroll.Offset > 0,
	}
	// The ID becomes an argument of the agent, so it must not pass for a flag.
	if c := p.Conversation; c != nil && c.Kind == "id" && !strings.HasPrefix(c.Value, "-") {
		converted.Conversation = c.Value
		converted.ConversationAgent = c.Agent
	}
	return converted
}

// Panes implements pane.Server.
func (s *Server) Panes(ctx context.Context) ([]pane.Pane, error) {
	listed, err := s.client.Panes(ctx, "")
	panes := make([]pane.Pane, len(listed))
	for i, p := range listed {
		panes[i] = convert(p)
	}
	return panes, translate(err)
}

// Open implements pane.Server. The mark becomes the pane's label, which herdr restores after a restart.
func (s *Server) Open(ctx context.Context, request pane.OpenRequest) (pane.Pane, error) {
	env := map[string]string{}
	for _, entry := range request.Env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	created, err := s.client.CreateWorkspace(ctx, herdr.CreateOptions{Label: request.Label, Dir: request.Dir, Env: env})
	if err != nil {
		return pane.Pane{}, translate(err)
	}
	opened := convert(created.Pane)
	opened.Mark = request.Mark
	_, err = s.client.RenamePane(ctx, opened.ID, request.Mark)
	return opened, translate(err)
}

// StartAgent implements pane.Server. herdr waits until it takes the agent for idle.
func (s *Server) StartAgent(ctx context.Context, p pane.Pane, agent pane.Agent) error {
	_, err := s.client.StartAgent(ctx, herdr.AgentOptions{
		Name:    agent.Name,
		Kind:    agent.Kind,
		PaneID:  p.ID,
		Args:    agent.Args,
		Timeout: min(max(agent.Timeout, shortestStart), longestStart),
	})
	if errors.Is(err, herdr.ErrAgentNotReady) {
		return pane.ErrBlocked
	}
	return translate(err)
}

// Foreground implements pane.Server.
func (s *Server) Foreground(ctx context.Context, p pane.Pane) (pane.Foreground, error) {
	running, err := s.client.PaneProcesses(ctx, p.ID)
	foreground := pane.Foreground{
		ShellPID:   running.ShellPID,
		GroupPID:   running.ForegroundGroup,
		ShellAlone: running.AtShell(),
	}
	return foreground, translate(err)
}

// Screen implements pane.Server. herdr gives styles only for the viewport, which follows a user who scrolls.
func (s *Server) Screen(ctx context.Context, p pane.Pane) (pane.Screen, error) {
	if p.Scrolled {
		return pane.Screen{}, pane.ErrScrolled
	}
	styled, err := s.History(ctx, p, 0)
	return pane.Screen{Styled: styled, Title: p.Title}, err
}

// History implements pane.Server. A read without styles would make herdr scroll the agent.
func (s *Server) History(ctx context.Context, p pane.Pane, lines int) (string, error) {
	styled, err := s.client.ReadPane(ctx, p.ID, herdr.ReadOptions{Lines: lines, ANSI: true})
	return styled, translate(err)
}

// Paste implements pane.Server. It does not use `agent prompt`, which presses
// Enter 300 ms later, into any dialog that has opened by then.
func (s *Server) Paste(ctx context.Context, p pane.Pane, text string) error {
	return translate(s.client.RunInPane(ctx, p.ID, text))
}

// Press implements pane.Server. Keys meant for an agent are refused once it has left the foreground.
func (s *Server) Press(ctx context.Context, p pane.Pane, keys ...string) error {
	if p.Agent == "" {
		return translate(s.client.SendPaneKeys(ctx, p.ID, keys...))
	}
	return translate(s.client.SendKeys(ctx, p.ID, keys...))
}

// Focus implements pane.Server.
func (s *Server) Focus(ctx context.Context, p pane.Pane) (openWith []string, err error) {
	if p.Agent != "" {
		_, err = s.client.FocusAgent(ctx, p.ID)
	} else {
		_, err = s.client.FocusTab(ctx, p.Tab)
	}
	if os.Getenv("HERDR_SOCKET_PATH") != s.address.Socket && s.address.Name != "" {
		openWith = []string{"herdr", "--session", s.address.Name}
	}
	return openWith, translate(err)
}

// Label implements pane.Server.
func (s *Server) Label(ctx context.Context, p pane.Pane, label string) error {
	_, err := s.client.RenameWorkspace(ctx, p.Group, label)
	return translate(err)
}

// ShowState implements pane.Server.
func (s *Server) ShowState(ctx context.Context, p pane.Pane, state string) error {
	return translate(s.client.SetWorkspaceToken(ctx, p.Group, tokenSource, tokenName, state))
}

// Close implements pane.Server.
func (s *Server) Close(ctx context.Context, p pane.Pane) error {
	return translate(s.client.ClosePane(ctx, p.ID))
}
