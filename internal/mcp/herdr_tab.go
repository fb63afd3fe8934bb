package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/herdr"
)

type tabArgs struct {
	workspaceArgs
	TabID string `json:"tabId,omitempty"`
}

func tabTool() tool[tabArgs] {
	return herdrTool(tool[tabArgs]{
		name: "herdr_tab", title: "Manage herdr's tabs",
		description: "Manage herdr's tabs, each a group of panes. " +
			"A label is the second half of a workspace:tab handle.",
	}, []herdrAction[tabArgs]{
		{name: "list", help: "every tab, or those of workspaceId", run: listTabs},
		{name: "get", args: "tabId", help: "one tab", run: getTab},
		{
			name: "create",
			help: "open one with a shell, in workspaceId or the focused workspace; takes cwd, label and focus",
			run:  createTab,
		},
		{name: "rename", args: "tabId label", help: "label it", run: renameTab},
		{name: "focus", args: "tabId", help: "bring it into view", run: focusTab},
		{name: "close", args: "tabId", help: "end every process in it", run: closeTab},
	})
}

const tabPanesHint = `herdr_pane{action:"list"} shows each pane with its tabId`

func tabReply(tab herdr.Tab, err error) (reply, error) {
	return reply{Tab: viewTab(tab), Hint: tabPanesHint}, err
}

func listTabs(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	tabs, err := c.Tabs(ctx, in.WorkspaceID)
	return reply{Tabs: views(tabs, viewTab), Hint: tabPanesHint}, err
}

func getTab(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	return tabReply(c.Tab(ctx, in.TabID))
}

func createTab(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	made, err := c.CreateTab(ctx, in.WorkspaceID, in.options())
	return created(made), err
}

func renameTab(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	return tabReply(c.RenameTab(ctx, in.TabID, in.Label))
}

func focusTab(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	return tabReply(c.FocusTab(ctx, in.TabID))
}

func closeTab(ctx context.Context, c *herdr.Client, in tabArgs) (reply, error) {
	return reply{Hint: `herdr_tab{action:"list"} shows what is left`}, c.CloseTab(ctx, in.TabID)
}
