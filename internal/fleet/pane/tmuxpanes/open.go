package tmuxpanes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// A session that nobody has attached to has this size. tmux's own 80 by 24 wraps an agent's footer.
const (
	columns = "120"
	rows    = "40"
)

// loginShell runs tmux's default-shell. The user's default-command could be any program.
var loginShell = []string{"/bin/sh", "-c", `exec "$SHELL" -l`}

// Open implements pane.Server. It starts the server and the session if need be.
func (s *Server) Open(ctx context.Context, request pane.OpenRequest) (pane.Pane, error) {
	// tmux would open the home folder instead, without a word.
	if info, err := os.Stat(request.Dir); err != nil || !info.IsDir() {
		return pane.Pane{}, fmt.Errorf("%q is not a folder", request.Dir)
	}
	row, err := s.openWindow(ctx, request)
	if err != nil {
		return pane.Pane{}, err
	}
	opened, _, err := parseRow(row)
	if err != nil {
		return pane.Pane{}, err
	}
	// Whatever the user's defaults, keys must reach this pane alone, and it must close when its shell ends.
	_, err = s.inPane(ctx, opened,
		"set-option -p -t "+opened.ID+" synchronize-panes off",
		"set-option -p -t "+opened.ID+" remain-on-exit off")
	if err == nil {
		err = s.awaitPrompt(ctx, opened)
	}
	if errors.Is(err, pane.ErrGone) {
		return pane.Pane{}, errClosedAtOnce
	}
	return opened, err
}

var errClosedAtOnce = errors.New("tmux closed the new window at once; " +
	"turn off exit-unattached in tmux's configuration, and check that your login shell starts")

// openWindow tries again when another command makes the session, or closes its last window, at the same moment.
func (s *Server) openWindow(ctx context.Context, request pane.OpenRequest) (row string, err error) {
	const attempts = 5
	options := []string{"-d", "-P", "-F", paneFormat, "-n", literal(request.Label), "-c", literal(request.Dir)}
	for _, entry := range request.Env {
		options = append(options, "-e", entry)
	}
	options = append(options, loginShell...)
	session := "=" + s.address.Name + ":"
	create := []string{"new-session", "-s", s.address.Name, "-x", columns, "-y", rows}
	// The user's default may be to end each session that nobody looks at.
	keep := []string{"set-option", "-t", session, "destroy-unattached", "off"}
	newSession := []command{slices.Concat(create, options), keep}
	for _, entry := range request.Env {
		// new-session gives its variables to the session too, and so to each later window.
		name, _, _ := strings.Cut(entry, "=")
		newSession = append(newSession, []string{"set-environment", "-t", session, "-u", name})
	}

	for range attempts {
		row, err = s.run(ctx, "", slices.Concat([]string{"new-window", "-t", session}, options))
		if !errors.Is(err, errNoSession) && !errors.Is(err, pane.ErrNotRunning) {
			return row, err
		}
		row, err = s.run(ctx, "", newSession...)
		if !errors.Is(err, errDuplicateSession) && !errors.Is(err, pane.ErrNotRunning) {
			return row, err
		}
	}
	return "", err
}

var hashes = regexp.MustCompile(`#+\[?`)

// literal returns a format that expands to text. In a format, #(…) runs a command.
// A doubled # stands for one, but tmux leaves any run of them before a [ as it is.
func literal(text string) string {
	return hashes.ReplaceAllStringFunc(text, func(run string) string {
		if strings.HasSuffix(run, "[") {
			return run
		}
		return run + run
	})
}

// StartAgent implements pane.Server. The agent has started once one program has kept the foreground for MinRun.
func (s *Server) StartAgent(ctx context.Context, p pane.Pane, agent pane.Agent) error {
	// The leading space keeps the line out of most shells' history.
	if err := s.Paste(ctx, p, " "+pane.ShellLine(agent.Executable, agent.Args...)); err != nil {
		return err
	}
	var leader int
	var since time.Time
	started, err := pane.Poll(ctx, 20*time.Millisecond, agent.Timeout, func() (bool, error) {
		foreground, err := s.Foreground(ctx, p)
		if foreground.GroupPID != leader {
			leader = foreground.GroupPID
			since = time.Now()
		}
		return err == nil && !foreground.ShellAlone && time.Since(since) >= agent.MinRun, err
	})
	if err == nil && !started {
		return fmt.Errorf("it was not seen to run within %s", agent.Timeout)
	}
	return err
}

// awaitPrompt gives a new shell time to draw its prompt, since its start-up files may swallow what is typed earlier.
func (s *Server) awaitPrompt(ctx context.Context, p pane.Pane) error {
	_, err := pane.Poll(ctx, 30*time.Millisecond, s.timeout, func() (bool, error) {
		foreground, err := s.Foreground(ctx, p)
		if err != nil || !foreground.ShellAlone {
			return false, err
		}
		screen, err := s.Screen(ctx, p)
		return strings.TrimSpace(screen.Styled) != "", err
	})
	return err
}
