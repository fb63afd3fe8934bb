package tmuxpanes

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// terminalFormat names a terminal for good. A server never gives a pane's ID out twice, its own pid
// and start tell it from a later server, and the shell's pid changes if the pane is respawned.
const terminalFormat = "tmux_#{pid}_#{start_time}_#{pane_id}_#{pane_pid}"

// paneFormat has no text that a user or a program chooses, so nothing can forge a row.
const paneFormat = terminalFormat + " #{window_id} #{session_id} #{pane_dead}"

var (
	terminalPattern = regexp.MustCompile(`^tmux_\d+_\d+_(%\d+)_(\d+)$`)
	rowPattern      = regexp.MustCompile(`^(\S+) (@\d+) (\$\d+) ([01])$`)
)

// parseTerminal takes a terminal's name apart. Only a name that it accepts goes into a command.
func parseTerminal(terminal string) (paneID string, shellPID int, err error) {
	match := terminalPattern.FindStringSubmatch(terminal)
	if match == nil {
		return "", 0, fmt.Errorf("%q names no terminal of tmux", terminal)
	}
	shellPID, err = strconv.Atoi(match[2])
	return match[1], shellPID, err
}

// Panes implements pane.Server. It leaves out a dead pane, which remain-on-exit keeps on show.
func (s *Server) Panes(ctx context.Context) ([]pane.Pane, error) {
	out, err := s.run(ctx, "", []string{"list-panes", "-a", "-F", paneFormat})
	if errors.Is(err, errNoSession) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var panes []pane.Pane
	// A window that is linked into several sessions is listed in each.
	seen := map[string]bool{}
	for row := range strings.Lines(out) {
		listed, dead, err := parseRow(row)
		if err != nil {
			return nil, err
		}
		if !dead && !seen[listed.ID] {
			panes = append(panes, listed)
		}
		seen[listed.ID] = true
	}
	return panes, nil
}

func parseRow(row string) (listed pane.Pane, dead bool, err error) {
	match := rowPattern.FindStringSubmatch(strings.TrimSpace(row))
	if match == nil {
		return pane.Pane{}, false, fmt.Errorf("tmux's list of panes cannot be read: %q", row)
	}
	id, shell, err := parseTerminal(match[1])
	if err != nil {
		return pane.Pane{}, false, err
	}
	listed = pane.Pane{ID: id, Terminal: match[1], Group: match[2], Tab: match[3]}
	if group, err := proc.ForegroundGroup(shell); err == nil && group > 0 {
		listed.Agent = agent.KindOf(proc.Arguments(group))
	}
	return listed, match[4] == "1", nil
}

// Foreground implements pane.Server. tmux does not tell, so the system is asked.
func (s *Server) Foreground(_ context.Context, p pane.Pane) (pane.Foreground, error) {
	_, shell, err := parseTerminal(p.Terminal)
	if err != nil {
		return pane.Foreground{}, err
	}
	group, err := proc.ForegroundGroup(shell)
	if proc.Absent(shell) {
		return pane.Foreground{}, pane.ErrGone
	}
	if err != nil {
		return pane.Foreground{}, fmt.Errorf("see what runs in tmux's pane %s: %w", p.ID, err)
	}
	// A shell that tmux has only just forked has no terminal yet.
	if group <= 0 {
		group = shell
	}
	return pane.Foreground{ShellPID: shell, GroupPID: group, ShellAlone: group == shell}, nil
}

// PaneWithID returns a pane that a program has named by the server's pid and the pane's ID,
// which are in its variables TMUX and TMUX_PANE.
func (s *Server) PaneWithID(ctx context.Context, serverPID, id string) (pane.Pane, error) {
	panes, err := s.Panes(ctx)
	for _, listed := range panes {
		if listed.ID == id && strings.HasPrefix(listed.Terminal, "tmux_"+serverPID+"_") {
			return listed, nil
		}
	}
	if err != nil && !errors.Is(err, pane.ErrNotRunning) {
		return pane.Pane{}, err
	}
	return pane.Pane{}, pane.ErrGone
}
