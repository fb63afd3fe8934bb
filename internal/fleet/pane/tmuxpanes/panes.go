package tmuxpanes

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// The first line of a guarded call's output says which way it went.
const (
	answerOurs = "ours"
	answerGone = "gone"
)

// guarded returns a command that runs script only if the pane still holds the same terminal. tmux checks
// and acts in one step. It parses script, so a script holds only words of our own: users' text goes
// into a buffer or an option first.
func guarded(p pane.Pane, script ...string) (command, error) {
	id, _, err := parseTerminal(p.Terminal)
	if err != nil {
		return nil, err
	}
	same := "#{==:" + terminalFormat + "," + p.Terminal + "}"
	then := "display-message -p " + answerOurs + " ; " + strings.Join(script, " ; ")
	return []string{"if-shell", "-F", "-t", id, same, then, "display-message -p " + answerGone}, nil
}

// inPane runs a script under the guard, and returns what it printed.
func (s *Server) inPane(ctx context.Context, p pane.Pane, script ...string) (string, error) {
	guard, err := guarded(p, script...)
	if err != nil {
		return "", err
	}
	return afterGuard(s.run(ctx, "", guard))
}

func afterGuard(out string, err error) (string, error) {
	if errors.Is(err, pane.ErrGone) || errors.Is(err, errNoSession) || errors.Is(err, pane.ErrNotRunning) {
		return "", pane.ErrGone
	}
	if err != nil {
		return "", err
	}
	switch answer, rest, _ := strings.Cut(out, "\n"); answer {
	case answerOurs:
		return rest, nil
	case answerGone:
		return "", pane.ErrGone
	}
	return "", fmt.Errorf("tmux's answer cannot be read: %q", out)
}

// Screen implements pane.Server. tmux reads the program's own screen even while a user scrolls back.
func (s *Server) Screen(ctx context.Context, p pane.Pane) (pane.Screen, error) {
	out, err := s.inPane(ctx, p, "display-message -p -t "+p.ID+" '#{pane_title}'", "capture-pane -p -e -N -t "+p.ID)
	title, styled, _ := strings.Cut(out, "\n")
	return pane.Screen{Styled: styled, Title: title}, err
}

// History implements pane.Server.
func (s *Server) History(ctx context.Context, p pane.Pane, lines int) (string, error) {
	styled, err := s.inPane(ctx, p, "capture-pane -p -e -S "+strconv.Itoa(-lines)+" -t "+p.ID)
	if err != nil || lines == 0 {
		return styled, err
	}
	all := strings.Split(strings.TrimRight(styled, "\n"), "\n")
	return strings.Join(all[max(0, len(all)-lines):], "\n") + "\n", nil
}

var errInputOff = errors.New("input to its pane is turned off; turn it on with `tmux select-pane -e`")

// Paste implements pane.Server. The text travels on the standard input, so tmux never parses it.
func (s *Server) Paste(ctx context.Context, p pane.Pane, text string) error {
	textBuffer := "shepherd-" + rand.Text()
	enterBuffer := textBuffer + "-enter"
	// Enter is a paste too, since a key would go to copy mode. Without -r, a newline is pasted as Enter.
	guard, err := guarded(p,
		"display-message -p -t "+p.ID+" '#{pane_input_off}'",
		"paste-buffer -p -r -b "+textBuffer+" -t "+p.ID,
		"paste-buffer -b "+enterBuffer+" -t "+p.ID)
	if err != nil {
		return err
	}
	deletions := []command{{"delete-buffer", "-b", textBuffer}, {"delete-buffer", "-b", enterBuffer}}
	commands := []command{{"load-buffer", "-b", textBuffer, "-"}, {"set-buffer", "-b", enterBuffer, "\n"}, guard}
	out, err := s.run(ctx, herdr.PlainText(text), append(commands, deletions...)...)
	if err != nil && !errors.Is(err, pane.ErrNoAnswer) {
		// A failure skips the commands after it. If this fails too, there is no server to keep the text.
		_, _ = s.run(context.WithoutCancel(ctx), "", deletions...)
	}
	inputOff, err := afterGuard(out, err)
	if strings.TrimSpace(inputOff) == "1" {
		return errInputOff
	}
	return err
}

// Press implements pane.Server. It first leaves copy mode, which would take the keys.
func (s *Server) Press(ctx context.Context, p pane.Pane, keys ...string) error {
	send := "send-keys -t " + p.ID
	for _, key := range keys {
		name, err := keyName(key)
		if err != nil {
			return err
		}
		send += " " + name
	}
	_, err := s.inPane(ctx, p, "copy-mode -q -t "+p.ID, send)
	return err
}

var (
	keyNames = map[string]string{
		"esc": "Escape", "escape": "Escape", "enter": "Enter", "return": "Enter", "tab": "Tab", "space": "Space",
		"backspace": "BSpace", "bs": "BSpace", "up": "Up", "down": "Down", "left": "Left", "right": "Right",
	}
	modifierNames = map[string]string{"ctrl": "C-", "alt": "M-", "shift": "S-"}
	simpleKey     = regexp.MustCompile(`^([A-Za-z0-9]|[fF][0-9]{1,2})$`)
)

// keyName spells one of herdr's keys as tmux does. tmux would type a name that it does not know as text.
func keyName(key string) (string, error) {
	unknown := fmt.Errorf("the key %q is not known for tmux; correct the agent's profile", key)
	parts := strings.Split(key, "+")
	last := parts[len(parts)-1]
	var name string
	for _, modifier := range parts[:len(parts)-1] {
		prefix, known := modifierNames[strings.ToLower(modifier)]
		if !known {
			return "", unknown
		}
		name += prefix
	}
	if named, known := keyNames[strings.ToLower(last)]; known {
		return name + named, nil
	}
	if !simpleKey.MatchString(last) {
		return "", unknown
	}
	return name + last, nil
}

// Focus implements pane.Server.
func (s *Server) Focus(ctx context.Context, p pane.Pane) (openWith []string, err error) {
	if _, err := s.inPane(ctx, p, "select-window -t "+p.ID, "select-pane -t "+p.ID); err != nil {
		return nil, err
	}
	if CallersSocket() == s.address.Socket && os.Getenv("TMUX_PANE") != "" {
		// This fails if nobody is attached.
		if _, err := s.inPane(ctx, p, "switch-client -t "+p.ID); err == nil {
			return nil, nil
		}
	}
	return []string{"tmux", "-S", s.address.Socket, "attach", "-t", p.ID}, nil
}

// Label implements pane.Server.
func (s *Server) Label(ctx context.Context, p pane.Pane, label string) error {
	return s.withText(ctx, p, label, "rename-window -t "+p.ID+" '#{%s}'")
}

// ShowState implements pane.Server. A status line shows the state where its format says #{@shepherd}.
func (s *Server) ShowState(ctx context.Context, p pane.Pane, state string) error {
	return s.withText(ctx, p, state, "set-option -w -F -t "+p.ID+" @shepherd '#{%s}'")
}

// withText runs a guarded script in which #{%s} stands for text. The text waits in an
// option meanwhile, and tmux does not expand an option's value again.
func (s *Server) withText(ctx context.Context, p pane.Pane, text, script string) error {
	option := "@shepherd-" + rand.Text()
	guard, err := guarded(p, strings.Replace(script, "%s", option, 1))
	if err != nil {
		return err
	}
	set := []string{"set-option", "-g", "--", option, herdr.PlainText(text)}
	_, err = afterGuard(s.run(ctx, "", set, guard, []string{"set-option", "-g", "-u", option}))
	return err
}

// Close implements pane.Server.
func (s *Server) Close(ctx context.Context, p pane.Pane) error {
	_, err := s.inPane(ctx, p, "kill-pane -t "+p.ID)
	return err
}
