package herdr

import "context"

// Workspace is a group of tabs.
type Workspace struct {
	ID string `json:"workspace_id"`
	// Number is a position, which shifts as other workspaces close.
	Number      int    `json:"number"`
	Label       string `json:"label"`
	Focused     bool   `json:"focused"`
	PaneCount   int    `json:"pane_count"`
	TabCount    int    `json:"tab_count"`
	ActiveTabID string `json:"active_tab_id"`
	// Status is that of the most urgent pane.
	Status Status `json:"agent_status"`
	// Checkout is set in a group that the worktree commands made.
	Checkout *Checkout `json:"worktree,omitempty"`
}

// Tab is a group of panes.
type Tab struct {
	ID          string `json:"tab_id"`
	WorkspaceID string `json:"workspace_id"`
	Number      int    `json:"number"`
	Label       string `json:"label"`
	Focused     bool   `json:"focused"`
	PaneCount   int    `json:"pane_count"`
	Status      Status `json:"agent_status"`
}

// CreateOptions describes a new workspace or tab, and its first pane.
type CreateOptions struct {
	Label string
	// Dir is an absolute path. The caller's environment never reaches a
	// pane; Env adds to the server's.
	Dir   string
	Env   map[string]string
	Focus bool
}

// Created is what creating a tab or workspace, or opening a worktree, made.
type Created struct {
	// Workspace is nil for a new tab.
	Workspace *Workspace `json:"workspace,omitempty"`
	Tab       Tab        `json:"tab"`
	Pane      Pane       `json:"root_pane"`
	// Worktree and AlreadyOpen are set only by the worktree commands.
	Worktree    *Worktree `json:"worktree,omitempty"`
	AlreadyOpen bool      `json:"already_open,omitempty"`
}

// Workspaces lists the workspaces.
func (c *Client) Workspaces(ctx context.Context) ([]Workspace, error) {
	return field[[]Workspace](ctx, c, newCommand("workspace", "list"), "workspace_list", "workspaces")
}

// Workspace returns one workspace.
func (c *Client) Workspace(ctx context.Context, id string) (Workspace, error) {
	return c.workspaceInfo(ctx, workspaceCommand("get", id))
}

// CreateWorkspace opens a workspace with one shell.
func (c *Client) CreateWorkspace(ctx context.Context, opts CreateOptions) (Created, error) {
	return c.create(ctx, newCommand("workspace", "create"), opts, "workspace_created")
}

// RenameWorkspace labels a workspace.
func (c *Client) RenameWorkspace(ctx context.Context, id, label string) (Workspace, error) {
	return c.workspaceInfo(ctx, workspaceCommand("rename", id).label(label))
}

// SetWorkspaceToken sets a value that the sidebar shows where the user's configuration
// says $name. Source says who reports it. An empty value clears the token.
func (c *Client) SetWorkspaceToken(ctx context.Context, id, source, name, value string) error {
	cmd := workspaceCommand("report-metadata", id).add("--source").word("the source", source)
	if value == "" {
		return c.silent(ctx, cmd.add("--clear-token").word("the name", name))
	}
	return c.silent(ctx, cmd.add("--token").word("the token", name+"="+PlainText(value)))
}

// FocusWorkspace brings a workspace into view.
func (c *Client) FocusWorkspace(ctx context.Context, id string) (Workspace, error) {
	return c.workspaceInfo(ctx, workspaceCommand("focus", id))
}

// CloseWorkspace ends every process in a workspace. When it is the parent of a
// worktree group, herdr closes the whole group without asking.
func (c *Client) CloseWorkspace(ctx context.Context, id string) error {
	return c.ok(ctx, workspaceCommand("close", id))
}

// Tabs lists the tabs of a workspace, or of all when workspaceID is empty.
func (c *Client) Tabs(ctx context.Context, workspaceID string) ([]Tab, error) {
	cmd := newCommand("tab", "list").idOption("--workspace", "workspace", workspaceID)
	return field[[]Tab](ctx, c, cmd, "tab_list", "tabs")
}

// Tab returns one tab.
func (c *Client) Tab(ctx context.Context, id string) (Tab, error) {
	return c.tabInfo(ctx, tabCommand("get", id))
}

// CreateTab opens a tab with one shell. An empty workspaceID means the
// workspace in focus.
func (c *Client) CreateTab(ctx context.Context, workspaceID string, opts CreateOptions) (Created, error) {
	cmd := newCommand("tab", "create").idOption("--workspace", "workspace", workspaceID)
	return c.create(ctx, cmd, opts, "tab_created")
}

// RenameTab labels a tab.
func (c *Client) RenameTab(ctx context.Context, id, label string) (Tab, error) {
	return c.tabInfo(ctx, tabCommand("rename", id).label(label))
}

// FocusTab brings a tab into view.
func (c *Client) FocusTab(ctx context.Context, id string) (Tab, error) {
	return c.tabInfo(ctx, tabCommand("focus", id))
}

// CloseTab ends every process in a tab.
func (c *Client) CloseTab(ctx context.Context, id string) error {
	return c.ok(ctx, tabCommand("close", id))
}

func (c *Client) create(ctx context.Context, cmd *command, opts CreateOptions, resultType string) (Created, error) {
	cmd.shell(ctx, c.runner(), opts.Dir, opts.Env).labelOption("--label", opts.Label).focus(opts.Focus)
	return result[Created](ctx, c, cmd, resultType)
}

func workspaceCommand(action, id string) *command {
	return newCommand("workspace", action).id("workspace", id)
}

func tabCommand(action, id string) *command {
	return newCommand("tab", action).id("tab", id)
}

func (c *Client) workspaceInfo(ctx context.Context, cmd *command) (Workspace, error) {
	return field[Workspace](ctx, c, cmd, "workspace_info", "workspace")
}

func (c *Client) tabInfo(ctx context.Context, cmd *command) (Tab, error) {
	return field[Tab](ctx, c, cmd, "tab_info", "tab")
}
