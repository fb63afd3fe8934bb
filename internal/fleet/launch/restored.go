package launch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// sourcingShells can read the script of prepareRestoredShell. Each has `.` and `export NAME=VALUE`.
var sourcingShells = []string{"sh", "dash", "bash", "zsh", "ksh", "fish"}

// prepareRestoredShell gives a shell that herdr has restored the session's folder and variables,
// which a restart loses. It reports whether the shell took them. If not, the caller
// replaces the pane, so no failure is an error.
func (l *launcher) prepareRestoredShell(ctx context.Context, p pane.Pane) bool {
	s := l.session
	if !slices.Contains(sourcingShells, s.Agent.Pane.ShellName) || s.IsCaller() {
		return false
	}
	env, err := paneEnv(s)
	if err != nil {
		return false
	}
	// The script removes itself, which shows that the shell has run it.
	path := filepath.Join(s.Fleet.Scratch().Dir(s.ID()), ".shepherd-env")
	script := []string{
		pane.ShellLine("cd", s.Worktree),
		pane.ShellLine("export", env...),
		pane.ShellLine("command", "rm", "-f", path),
	}
	if err := files.Write(path, []byte(strings.Join(script, " && ")+"\n"), 0o600); err != nil {
		return false
	}
	defer os.Remove(path)

	// Whatever someone has half typed at the prompt must not run with our line.
	if err := l.server.Press(ctx, p, "ctrl+e", "ctrl+u"); err != nil {
		return false
	}
	if err := l.server.Paste(ctx, p, " "+pane.ShellLine(".", path)); err != nil {
		return false
	}
	ran, _ := pane.Poll(ctx, 20*time.Millisecond, s.Fleet.Settings.AgentTimeout/6, func() (bool, error) {
		return !files.Exists(path), nil
	})
	return ran
}
