package fleet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/tmuxpanes"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
)

// Attach brings a session's pane into view. If the caller is not looking at that pane's
// server, it returns the command that opens the server's window.
func (s *Session) Attach(ctx context.Context) (openWith []string, err error) {
	server, found, err := s.paneToView(ctx)
	if err != nil {
		return nil, err
	}
	return server.Focus(ctx, found)
}

// Read returns the text of a session's screen or, if lines is above zero, of its last lines.
func (s *Session) Read(ctx context.Context, lines int) (string, error) {
	server, found, err := s.paneToView(ctx)
	if err != nil {
		return "", err
	}
	styled, err := server.History(ctx, found, lines)
	return PlainScreen(styled), err
}

// MarkSeen notes that the owner has looked at the agent, so that its finished turn no longer calls for them.
func (s *Session) MarkSeen() error {
	word := s.HookWord()
	if word.Status != agentstatus.Done {
		return nil
	}
	return agentstatus.Of(s.Fleet.Repo).MarkSeen(word.Conversation)
}

// paneToView returns our pane or, failing that, the pane of tmux in which the agent's
// hooks say that it runs. That pane is the user's own: it is shown, and never typed into.
func (s *Session) paneToView(ctx context.Context) (pane.Server, pane.Pane, error) {
	found, err := List(ctx, s).Pane(ctx, s)
	if err == nil {
		return s.Server(), found, nil
	}
	word := s.HookWord()
	if word.Kind == agentstatus.Codex && word.Tmux.Socket == "" {
		word.Tmux = s.codexPane()
	}
	if word.Tmux.Socket == "" || word.Status == agentstatus.Interrupted {
		return nil, pane.Pane{}, s.WithRemedy(err)
	}
	server := tmuxpanes.New(pane.Address{Socket: word.Tmux.Socket}, s.Fleet.Settings.CallTimeout)
	theirs, lookErr := server.PaneWithID(ctx, word.Tmux.ServerPID, word.Tmux.ID)
	if errors.Is(lookErr, pane.ErrGone) {
		return nil, pane.Pane{}, s.WithRemedy(err)
	}
	return server, theirs, lookErr
}

// codexPane returns the pane of the only Codex in the session's worktree, or the zero value.
// A hook that Codex's daemon runs cannot tell it.
func (s *Session) codexPane() agentstatus.TmuxPane {
	// A scan that fails finds no pane.
	processes, _ := proc.ScanIn([]string{s.Worktree}, git.OwnCall)
	var panes []agentstatus.TmuxPane
	for _, process := range processes {
		arguments := proc.Arguments(process.PID)
		if agent.KindOf(arguments) == agentstatus.Codex && !agentstatus.IsCodexDaemon(arguments) {
			panes = append(panes, agentstatus.PaneIn(proc.Environment(process.PID)))
		}
	}
	// One Codex may be two processes: a launcher, and the program itself.
	if panes = slices.Compact(panes); len(panes) != 1 {
		return agentstatus.TmuxPane{}
	}
	return panes[0]
}

// PlainScreen returns a screen's text without styles, or blanks at the end.
func PlainScreen(styled string) string {
	var lines []string
	for line := range strings.Lines(ansi.Strip(styled)) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// Relabel shows the session's name on its workspace or window, if that holds only its pane.
func (s *Session) Relabel(ctx context.Context) error {
	if !s.HasPane() {
		return nil
	}
	listing := List(ctx, s)
	found, err := listing.Pane(ctx, s)
	if AgentGone(err) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, other := range listing[s.Agent.Pane.Server].panes {
		if other.Group == found.Group && other.ID != found.ID {
			return nil
		}
	}
	return s.Server().Label(ctx, found, s.Label())
}
