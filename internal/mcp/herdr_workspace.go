package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/herdr"
)

type workspaceArgs struct {
	chosen
	onHost
	WorkspaceID string `json:"workspaceId,omitempty"`
	Dir         string `json:"cwd,omitempty" jsonschema:"an absolute path"`
	Label       string `json:"label,omitempty"`
	Focus       bool   `json:"focus,omitempty"`
}

func (in workspaceArgs) options() herdr.CreateOptions {
	return herdr.CreateOptions{Label: in.Label, Dir: in.Dir, Focus: in.Focus}
}

func workspaceTool() tool[workspaceArgs] {
	return herdrTool(tool[workspaceArgs]{
		name: "herdr_workspace", title: "Manage herdr's workspaces",
		description: "Manage herdr's workspaces, each a group of tabs. " +
			"A label is the first half of a workspace:tab handle.",
	}, []herdrAction[workspaceArgs]{
		{name: "list", help: "every workspace", run: listWorkspaces},
		{name: "get", args: "workspaceId", help: "one workspace", run: getWorkspace},
		{name: "create", args: "cwd", help: "open one with a shell; takes label and focus", run: createWorkspace},
		{name: "rename", args: "workspaceId label", help: "label it", run: renameWorkspace},
		{name: "focus", args: "workspaceId", help: "bring it into view", run: focusWorkspace},
		{
			name: "close",
			args: "workspaceId",
			help: "end every process in it. Closing a repository's workspace closes those of its worktrees too",
			run:  closeWorkspace,
		},
	})
}

func workspaceReply(workspace herdr.Workspace, err error) (reply, error) {
	return reply{
		Workspace: viewWorkspace(workspace),
		Hint:      `herdr_tab{action:"list"} with this "workspaceId" shows its tabs`,
	}, err
}

func listWorkspaces(ctx context.Context, c *herdr.Client, _ workspaceArgs) (reply, error) {
	all, err := c.Workspaces(ctx)
	return reply{
		Workspaces: views(all, viewWorkspace),
		Hint:       `herdr_pane{action:"list"} with an id as "workspaceId" shows its panes`,
	}, err
}

func getWorkspace(ctx context.Context, c *herdr.Client, in workspaceArgs) (reply, error) {
	return workspaceReply(c.Workspace(ctx, in.WorkspaceID))
}

func createWorkspace(ctx context.Context, c *herdr.Client, in workspaceArgs) (reply, error) {
	made, err := c.CreateWorkspace(ctx, in.options())
	return created(made), err
}

func renameWorkspace(ctx context.Context, c *herdr.Client, in workspaceArgs) (reply, error) {
	return workspaceReply(c.RenameWorkspace(ctx, in.WorkspaceID, in.Label))
}

func focusWorkspace(ctx context.Context, c *herdr.Client, in workspaceArgs) (reply, error) {
	return workspaceReply(c.FocusWorkspace(ctx, in.WorkspaceID))
}

func closeWorkspace(ctx context.Context, c *herdr.Client, in workspaceArgs) (reply, error) {
	return reply{Hint: `herdr_workspace{action:"list"} shows what is left`}, c.CloseWorkspace(ctx, in.WorkspaceID)
}
