package mcp

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/gitshepherd/git-shepherd/herdr"
)

// reply is the result of an action. Each sets the fields that it has news of, and a hint.
type reply struct {
	// OK is false if the action did only a part of what was asked.
	OK bool `json:"ok"`

	Agents     []agentView        `json:"agents,omitzero"`
	Agent      agentView          `json:"agent,omitzero"`
	Explain    *herdr.Explanation `json:"explain,omitempty"`
	Text       *string            `json:"text,omitempty"`
	Panes      []paneView         `json:"panes,omitzero"`
	Pane       paneView           `json:"pane,omitzero"`
	Tabs       []tabView          `json:"tabs,omitzero"`
	Tab        tabView            `json:"tab,omitzero"`
	Workspaces []workspaceView    `json:"workspaces,omitzero"`
	Workspace  workspaceView      `json:"workspace,omitzero"`
	Worktrees  []worktreeView     `json:"worktrees,omitzero"`
	Worktree   worktreeView       `json:"worktree,omitzero"`
	RootPaneID string             `json:"rootPaneId,omitempty"`
	Changed    *bool              `json:"changed,omitempty"`
	Path       string             `json:"path,omitempty"`
	Hosts      []herdr.Host       `json:"hosts,omitzero"`
	Host       herdr.Host         `json:"host,omitzero"`
	*herdr.HostCheck

	// Notes says what else happened.
	Notes []string `json:"notes,omitempty"`
	// Hint names the natural next call.
	Hint string `json:"hint"`

	// document is one of the commands' JSON documents, whose fields come first.
	document any
	partial  bool
}

func (r reply) MarshalJSON() ([]byte, error) {
	type fields reply
	r.OK = !r.partial
	own, err := encode(fields(r))
	if err != nil || r.document == nil {
		return own, err
	}
	document, err := encode(r.document)
	return slices.Concat(bytes.TrimSuffix(document, []byte("}")), []byte(","), own[1:]), err
}

// encode leaves <, > and & as they are: a model reads this.
func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// The views give herdr's objects the field names that the tools' arguments have.

type occupant struct {
	WorkspaceID string       `json:"workspaceId"`
	TabID       string       `json:"tabId"`
	Agent       string       `json:"agent"`
	SessionID   string       `json:"sessionId"`
	Status      herdr.Status `json:"status"`
	Dir         string       `json:"cwd"`
	Focused     bool         `json:"focused"`
}

func occupantOf(p herdr.Pane) occupant {
	return occupant{
		WorkspaceID: p.WorkspaceID,
		TabID:       p.TabID,
		Agent:       p.Kind,
		SessionID:   conversationIn(p),
		Status:      p.Status,
		Dir:         p.Dir,
		Focused:     p.Focused,
	}
}

// conversationIn is empty unless herdr's integration for the agent is installed.
func conversationIn(p herdr.Pane) string {
	if p.Conversation == nil {
		return ""
	}
	return p.Conversation.Value
}

type agentView struct {
	PaneID string `json:"paneId"`
	Name   string `json:"name,omitempty"`
	occupant
}

func viewAgent(a herdr.Agent) agentView {
	return agentView{
		PaneID:   a.ID,
		Name:     a.Name,
		occupant: occupantOf(a.Pane),
	}
}

type paneView struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	occupant
}

func viewPane(p herdr.Pane) paneView {
	return paneView{
		ID:       p.ID,
		Label:    p.Label,
		occupant: occupantOf(p),
	}
}

type tabView struct {
	ID          string       `json:"id"`
	WorkspaceID string       `json:"workspaceId"`
	Label       string       `json:"label"`
	Number      int          `json:"number"`
	Focused     bool         `json:"focused"`
	PaneCount   int          `json:"paneCount"`
	Status      herdr.Status `json:"status"`
}

func viewTab(t herdr.Tab) tabView {
	return tabView{
		ID:          t.ID,
		WorkspaceID: t.WorkspaceID,
		Label:       t.Label,
		Number:      t.Number,
		Focused:     t.Focused,
		PaneCount:   t.PaneCount,
		Status:      t.Status,
	}
}

type workspaceView struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Dir is known only for a worktree's workspace, and for one just made.
	Dir       string       `json:"cwd,omitempty"`
	TabCount  int          `json:"tabCount"`
	PaneCount int          `json:"paneCount"`
	Focused   bool         `json:"focused"`
	Status    herdr.Status `json:"status"`
}

func viewWorkspace(w herdr.Workspace) workspaceView {
	view := workspaceView{
		ID:        w.ID,
		Label:     w.Label,
		TabCount:  w.TabCount,
		PaneCount: w.PaneCount,
		Focused:   w.Focused,
		Status:    w.Status,
	}
	if w.Checkout != nil {
		view.Dir = w.Checkout.Path
	}
	return view
}

type worktreeView struct {
	Path            string `json:"path"`
	Branch          string `json:"branch"`
	Bare            bool   `json:"isBare"`
	Detached        bool   `json:"isDetached"`
	Prunable        bool   `json:"isPrunable"`
	Linked          bool   `json:"isLinkedWorktree"`
	OpenWorkspaceID string `json:"openWorkspaceId"`
	Label           string `json:"label"`
}

func viewWorktree(w herdr.Worktree) worktreeView { return worktreeView(w) }

// views never returns nil, so that an empty list is shown.
func views[T, View any](all []T, view func(T) View) []View {
	shown := make([]View, len(all))
	for i, item := range all {
		shown[i] = view(item)
	}
	return shown
}

func created(c herdr.Created) reply {
	const hint = `herdr_agent{action:"start"} with rootPaneId as "paneId" starts an agent there`
	r := reply{Tab: viewTab(c.Tab), RootPaneID: c.Pane.ID, Hint: hint}
	if c.Workspace != nil {
		r.Workspace = viewWorkspace(*c.Workspace)
		r.Workspace.Dir = c.Pane.Dir
	}
	if c.Worktree != nil {
		r.Worktree = viewWorktree(*c.Worktree)
	}
	return r
}
