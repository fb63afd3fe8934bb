package herdr

import (
	"cmp"
	"context"
	"strconv"
)

// Pane is one terminal in a tab.
type Pane struct {
	// ID changes when the pane moves to another workspace, and names another
	// terminal after a restart.
	ID string `json:"pane_id"`
	// TerminalID is never given out twice. A live handoff changes it, though the processes stay.
	TerminalID  string `json:"terminal_id"`
	WorkspaceID string `json:"workspace_id"`
	TabID       string `json:"tab_id"`
	Focused     bool   `json:"focused"`
	// Kind is the kind of agent in the pane, or empty when there is none.
	Kind          string        `json:"agent,omitempty"`
	Status        Status        `json:"agent_status"`
	Revision      uint64        `json:"revision"`
	Dir           string        `json:"cwd,omitempty"`
	ForegroundDir string        `json:"foreground_cwd,omitempty"`
	Label         string        `json:"label,omitempty"`
	Title         string        `json:"title,omitempty"`
	TerminalTitle string        `json:"terminal_title,omitempty"`
	Conversation  *Conversation `json:"agent_session,omitempty"`
	Scroll        *Scroll       `json:"scroll,omitempty"`
}

// Conversation is an agent's own session, known only when herdr's integration
// for that agent is installed.
type Conversation struct {
	Source string `json:"source"`
	Agent  string `json:"agent"`
	// Kind says whether Value is an "id" or a "path".
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Scroll says how many rows a person has scrolled a pane back.
type Scroll struct {
	Offset    int `json:"offset_from_bottom"`
	MaxOffset int `json:"max_offset_from_bottom"`
	Rows      int `json:"viewport_rows"`
}

// FindTerminal returns the pane that shows a terminal, under its present ID.
func FindTerminal(panes []Pane, terminalID string) (Pane, bool) {
	for _, pane := range panes {
		if terminalID != "" && pane.TerminalID == terminalID {
			return pane, true
		}
	}
	return Pane{}, false
}

// Panes lists the panes of a workspace, or of all when workspaceID is empty.
func (c *Client) Panes(ctx context.Context, workspaceID string) ([]Pane, error) {
	cmd := newCommand("pane", "list").idOption("--workspace", "workspace", workspaceID)
	return field[[]Pane](ctx, c, cmd, "pane_list", "panes")
}

// Pane returns one pane.
func (c *Client) Pane(ctx context.Context, id string) (Pane, error) {
	return c.paneInfo(ctx, paneCommand("get", id))
}

// RenamePane labels a pane. An empty label clears it.
func (c *Client) RenamePane(ctx context.Context, id, label string) (Pane, error) {
	if label == "" {
		return c.paneInfo(ctx, paneCommand("rename", id).add("--clear"))
	}
	return c.paneInfo(ctx, paneCommand("rename", id).label(label))
}

// ClosePane ends every process in a pane, whatever it is doing. The last pane
// takes its tab with it, and the last tab its workspace.
func (c *Client) ClosePane(ctx context.Context, id string) error {
	return c.ok(ctx, paneCommand("close", id))
}

// RunInPane types the [PlainText] of a line, and Enter, into whatever the pane
// holds, in one write. [Client.Prompt] never reaches a shell, but its Enter comes later.
func (c *Client) RunInPane(ctx context.Context, id, line string) error {
	return c.silent(ctx, paneCommand("run", id).text(line))
}

// SendPaneKeys presses keys in whatever the pane holds, even a shell.
func (c *Client) SendPaneKeys(ctx context.Context, id string, keys ...string) error {
	return c.silent(ctx, paneCommand("send-keys", id).keys(keys))
}

// Source is the part of a pane's output to read.
type Source string

// The sources.
const (
	// Visible is the viewport. It follows a person who scrolls back.
	Visible Source = "visible"
	// Recent is the last rows, 80 unless told. To read them as plain text,
	// herdr may scroll an idle full-screen agent and scroll it back.
	Recent Source = "recent"
	// RecentUnwrapped is Recent with wrapped lines joined.
	RecentUnwrapped Source = "recent-unwrapped"
	// Detection is the bottom screenful, always as plain text.
	Detection Source = "detection"
)

// ReadOptions says what to read. The zero value reads the viewport as text.
type ReadOptions struct {
	// Source defaults to Recent when Lines is set, else to Visible.
	Source Source
	Lines  int
	// ANSI keeps styles, which tell a faint suggestion from typed text.
	ANSI bool
}

// ReadPane returns a pane's screen.
func (c *Client) ReadPane(ctx context.Context, id string, opts ReadOptions) (string, error) {
	return c.read(ctx, paneCommand("read", id), opts)
}

func (c *Client) read(ctx context.Context, cmd *command, opts ReadOptions) (string, error) {
	source := Visible
	if opts.Lines != 0 {
		source = Recent
		cmd.option("--lines", strconv.Itoa(opts.Lines))
	}
	cmd.option("--source", string(cmp.Or(opts.Source, source)))
	if opts.ANSI {
		cmd.option("--format", "ansi")
	}
	screen, err := c.run(ctx, cmd)
	return string(screen), err
}

// Processes says what runs in a pane's foreground.
type Processes struct {
	ShellPID        int       `json:"shell_pid,omitempty"`
	ForegroundGroup int       `json:"foreground_process_group_id,omitempty"`
	Foreground      []Process `json:"foreground_processes,omitempty"`
}

// Process is one process in a pane.
type Process struct {
	PID  int      `json:"pid"`
	Name string   `json:"name"`
	Argv []string `json:"argv,omitempty"`
	Dir  string   `json:"cwd,omitempty"`
}

// AtShell reports whether the shell is alone in the foreground.
func (p Processes) AtShell() bool {
	return p.ShellPID != 0 && p.ForegroundGroup == p.ShellPID &&
		len(p.Foreground) == 1 && p.Foreground[0].PID == p.ShellPID
}

// PaneProcesses returns what runs in a pane now. Unlike a status, it does not lag.
func (c *Client) PaneProcesses(ctx context.Context, id string) (Processes, error) {
	cmd := newCommand("pane", "process-info").add("--pane").id("pane", id)
	return field[Processes](ctx, c, cmd, "pane_process_info", "process_info")
}

func paneCommand(action, id string) *command {
	return newCommand("pane", action).id("pane", id)
}

func (c *Client) paneInfo(ctx context.Context, cmd *command) (Pane, error) {
	return field[Pane](ctx, c, cmd, "pane_info", "pane")
}
