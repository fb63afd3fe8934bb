package herdr

import (
	"cmp"
	"context"
)

// Direction is a side of a pane. A split goes only Right or Down.
type Direction string

// The directions.
const (
	Left  Direction = "left"
	Right Direction = "right"
	Up    Direction = "up"
	Down  Direction = "down"
)

// Change is the outcome of a focus, swap or move. A call that changes nothing
// does not fail: Changed is false, and Reason says why.
type Change struct {
	Changed       bool   `json:"changed"`
	Reason        string `json:"reason,omitempty"`
	FocusedPaneID string `json:"focused_pane_id,omitempty"`
	// Pane is the pane that was moved, under its new ID.
	Pane *Pane `json:"pane,omitempty"`
}

// SplitOptions describes the new half of a split.
type SplitOptions struct {
	// Direction defaults to Right.
	Direction Direction
	Ratio     float64
	// Dir is an absolute path. The caller's environment never reaches a
	// pane; Env adds to the server's.
	Dir   string
	Env   map[string]string
	Focus bool
}

// SplitPane opens a shell beside a pane, and returns the new pane.
func (c *Client) SplitPane(ctx context.Context, id string, opts SplitOptions) (Pane, error) {
	return c.paneInfo(ctx, paneCommand("split", id).
		option("--direction", string(cmp.Or(opts.Direction, Right))).ratio(opts.Ratio).
		shell(ctx, c.runner(), opts.Dir, opts.Env).focus(opts.Focus))
}

// FocusNeighbor focuses the pane on one side of a pane. herdr can't focus a
// pane by its ID; see [Client.FocusAgent] and [Client.FocusTab].
func (c *Client) FocusNeighbor(ctx context.Context, id string, side Direction) (Change, error) {
	return field[Change](ctx, c, neighborCommand("focus", id, side), "pane_focus_direction", "focus")
}

// SwapWithNeighbor swaps a pane with the one on one side of it.
func (c *Client) SwapWithNeighbor(ctx context.Context, id string, side Direction) (Change, error) {
	return field[Change](ctx, c, neighborCommand("swap", id, side), "pane_swap", "swap")
}

// SwapPanes swaps two panes of one tab.
func (c *Client) SwapPanes(ctx context.Context, id, otherID string) (Change, error) {
	cmd := newCommand("pane", "swap").add("--source-pane").id("pane", id).add("--target-pane").id("pane", otherID)
	return field[Change](ctx, c, cmd, "pane_swap", "swap")
}

func neighborCommand(action, id string, side Direction) *command {
	return newCommand("pane", action).
		add("--direction").word("the direction", string(side)).
		add("--pane").id("pane", id)
}

// MoveOptions says where a pane goes. Set one of TabID, NewTab and NewWorkspace.
type MoveOptions struct {
	// TabID is an existing tab, where the pane splits TargetPaneID.
	TabID        string
	TargetPaneID string
	// Split defaults to Right.
	Split Direction
	Ratio float64

	// NewTab makes a tab in WorkspaceID, by default the pane's own.
	NewTab      bool
	WorkspaceID string

	NewWorkspace bool
	// TabLabel labels the tab of a new workspace.
	TabLabel string

	// Label labels the new tab or workspace.
	Label string
	Focus bool
}

// MovePane moves a pane. In another workspace it has another ID.
func (c *Client) MovePane(ctx context.Context, id string, opts MoveOptions) (Change, error) {
	cmd := paneCommand("move", id)
	switch toTab := opts.TabID != ""; {
	case toTab && !opts.NewTab && !opts.NewWorkspace:
		cmd.idOption("--tab", "tab", opts.TabID).option("--split", string(cmp.Or(opts.Split, Right))).
			idOption("--target-pane", "pane", opts.TargetPaneID).ratio(opts.Ratio)
	case !toTab && opts.NewTab && !opts.NewWorkspace:
		cmd.add("--new-tab").idOption("--workspace", "workspace", opts.WorkspaceID).labelOption("--label", opts.Label)
	case !toTab && !opts.NewTab && opts.NewWorkspace:
		cmd.add("--new-workspace").labelOption("--label", opts.Label).labelOption("--tab-label", opts.TabLabel)
	default:
		cmd.refuse("give exactly one of a tab, a new tab and a new workspace")
	}
	return field[Change](ctx, c, cmd.focus(opts.Focus), "pane_move", "move_result")
}
