package mcp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
)

type paneArgs struct {
	chosen
	onHost
	renaming
	screenPart
	PaneID         string          `json:"paneId,omitempty" jsonschema:"if left out: yours, else the focused one"`
	WorkspaceID    string          `json:"workspaceId,omitempty"`
	Command        string          `json:"command,omitempty"`
	Direction      herdr.Direction `json:"direction,omitempty" enum:"left right up down"`
	SplitDirection herdr.Direction `json:"splitDirection,omitempty" enum:"right down" jsonschema:"right unless given"`
	Ratio          float64         `json:"ratio,omitempty"`
	Dir            string          `json:"cwd,omitempty" jsonschema:"an absolute path"`
	Env            []string        `json:"env,omitempty" jsonschema:"each as NAME=value"`
	Focus          *bool           `json:"focus,omitempty"`
	SourcePaneID   string          `json:"sourcePaneId,omitempty"`
	TargetPaneID   string          `json:"targetPaneId,omitempty"`
	Destination    string          `json:"destination,omitempty" enum:"tab new-tab new-workspace"`
	TabID          string          `json:"tabId,omitempty"`
	Label          string          `json:"label,omitempty"`
	TabLabel       string          `json:"tabLabel,omitempty"`
}

func paneTool() tool[paneArgs] {
	return herdrTool(tool[paneArgs]{
		name: "herdr_pane", title: "Drive herdr's panes",
		description: "Arrange herdr's terminal panes, and run commands in their shells.",
		ranges:      map[string]span{"lines": {least: 1, most: maxScreenLines}},
	}, []herdrAction[paneArgs]{
		{name: "list", help: "every pane, or those of workspaceId", run: listPanes},
		{name: "get", args: "paneId", help: "one pane", run: getPane},
		{
			name: "read",
			args: "paneId",
			help: "its screen; takes source (recent unless given), lines and format",
			run:  readPane,
		},
		{
			name: "run",
			args: "paneId command",
			help: "type a line and Enter into whatever the pane holds; for an agent use herdr_agent",
			run:  runInPane,
		},
		{name: "close", args: "paneId", help: "end every process in it", run: closePane},
		{
			name: "rename",
			args: "paneId",
			help: "label it with name, or take the label away with clear",
			run:  renamePane,
		},
		{name: "focus", args: "direction", help: "focus the neighbour of paneId on that side", run: focusPane},
		{
			name: "split",
			help: "open a shell beside paneId; takes splitDirection, ratio, cwd, env and focus",
			run:  splitPane,
		},
		{
			name: "swap",
			help: "swap sourcePaneId with targetPaneId, or paneId with its neighbour in direction",
			run:  swapPanes,
		},
		{
			name: "move",
			args: "paneId destination",
			help: "move it to a tab (tabId, splitDirection, targetPaneId, ratio), " +
				"a new-tab (workspaceId, label) or a new-workspace (label, tabLabel); takes focus",
			run: movePane,
		},
	})
}

const listPanesHint = `herdr_pane{action:"list"} shows the panes now`

func paneReply(pane herdr.Pane, err error) (reply, error) {
	hint := fmt.Sprintf(
		`herdr_pane{action:"run",paneId:%q} runs a command there; herdr_agent{action:"start"} an agent`, pane.ID,
	)
	if pane.Kind != "" {
		hint = agentCall("read", pane.ID) + " shows its agent's screen"
	}
	return reply{Pane: viewPane(pane), Hint: hint}, err
}

func changeReply(change herdr.Change, err error) (reply, error) {
	r := reply{Changed: &change.Changed, Hint: listPanesHint}
	if !change.Changed {
		r.Hint = fmt.Sprintf("nothing changed (%s); %s", change.Reason, listPanesHint)
	}
	if change.Pane != nil {
		r.Pane = viewPane(*change.Pane)
	}
	return r, err
}

func listPanes(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	panes, err := c.Panes(ctx, in.WorkspaceID)
	return reply{
		Panes: views(panes, viewPane),
		Hint:  `pass an id as "paneId"; a pane whose agent is "" holds none`,
	}, err
}

func getPane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	return paneReply(c.Pane(ctx, in.PaneID))
}

func readPane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	text, err := c.ReadPane(ctx, in.PaneID, in.options())
	return reply{Text: &text, Hint: `a larger "lines" reads further back`}, err
}

func runInPane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	hint := fmt.Sprintf(`herdr_pane{action:"read",paneId:%q} shows the output`, in.PaneID)
	return reply{Hint: hint}, c.RunInPane(ctx, in.PaneID, in.Command)
}

func closePane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	return reply{Hint: listPanesHint}, c.ClosePane(ctx, in.PaneID)
}

func renamePane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	if !in.Clear {
		in.Name = cmp.Or(in.Name, in.Label) // as tabs and workspaces call it
	}
	if err := in.check("herdr_pane"); err != nil {
		return reply{}, err
	}
	return paneReply(c.RenamePane(ctx, in.PaneID, in.Name))
}

func focusPane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	id, err := in.anchor(ctx, c)
	if err != nil {
		return reply{}, err
	}
	return changeReply(c.FocusNeighbor(ctx, id, in.Direction))
}

func splitPane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	env := map[string]string{}
	for _, setting := range in.Env {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return reply{}, invalidf(`"env" holds %q: write NAME=value`, setting)
		}
		env[name] = value
	}
	id, err := in.anchor(ctx, c)
	if err != nil {
		return reply{}, err
	}
	return paneReply(c.SplitPane(ctx, id, herdr.SplitOptions{
		Direction: cmp.Or(
			in.SplitDirection, in.Direction,
		), Ratio: in.Ratio, Dir: in.Dir, Env: env, Focus: in.Focus != nil && *in.Focus,
	}))
}

func swapPanes(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	if in.Direction == "" && in.SourcePaneID != "" && in.TargetPaneID != "" {
		return changeReply(c.SwapPanes(ctx, in.SourcePaneID, in.TargetPaneID))
	}
	if in.Direction == "" || in.SourcePaneID != "" || in.TargetPaneID != "" {
		return reply{}, invalidf(
			`herdr_pane{action:"swap"} requires either "sourcePaneId" and "targetPaneId", or "direction"`)
	}
	id, err := in.anchor(ctx, c)
	if err != nil {
		return reply{}, err
	}
	return changeReply(c.SwapWithNeighbor(ctx, id, in.Direction))
}

func movePane(ctx context.Context, c *herdr.Client, in paneArgs) (reply, error) {
	if in.Destination == "tab" && in.TabID == "" {
		return reply{}, missing("herdr_pane", "move", "tabId")
	}
	return changeReply(c.MovePane(ctx, in.PaneID, herdr.MoveOptions{
		TabID: in.TabID, TargetPaneID: in.TargetPaneID, Split: in.SplitDirection, Ratio: in.Ratio,
		NewTab: in.Destination == "new-tab", WorkspaceID: in.WorkspaceID,
		NewWorkspace: in.Destination == "new-workspace", TabLabel: in.TabLabel,
		Label: in.Label, Focus: in.Focus == nil || *in.Focus,
	}))
}

// anchor returns the pane that a direction is taken from.
func (in paneArgs) anchor(ctx context.Context, c *herdr.Client) (string, error) {
	if in.PaneID != "" {
		return in.PaneID, nil
	}
	if own := os.Getenv("HERDR_PANE_ID"); own != "" && in.isLocal() {
		return own, nil
	}
	panes, err := c.Panes(ctx, "")
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(panes, func(p herdr.Pane) bool { return p.Focused }); i >= 0 {
		return panes[i].ID, nil
	}
	return "", missing("herdr_pane", in.Action, "paneId")
}
