//go:build unix

package standin

import "slices"

// result is the union of the results in herdr's schema that the stand-in gives.
type result struct {
	Type        string           `json:"type"`
	Agent       *paneInfo        `json:"agent,omitempty"`
	Agents      []*paneInfo      `json:"agents,omitzero"`
	Argv        []string         `json:"argv,omitzero"`
	Pane        *paneInfo        `json:"pane,omitempty"`
	Panes       []*paneInfo      `json:"panes,omitzero"`
	RootPane    *paneInfo        `json:"root_pane,omitempty"`
	ProcessInfo *processInfo     `json:"process_info,omitempty"`
	Focus       *changeInfo      `json:"focus,omitempty"`
	Swap        *changeInfo      `json:"swap,omitempty"`
	Move        *changeInfo      `json:"move_result,omitempty"`
	Tab         *tabInfo         `json:"tab,omitempty"`
	Tabs        []*tabInfo       `json:"tabs,omitzero"`
	Workspace   *workspaceInfo   `json:"workspace,omitempty"`
	Workspaces  []*workspaceInfo `json:"workspaces,omitzero"`
	Source      *sourceInfo      `json:"source,omitempty"`
	Worktree    *worktreeInfo    `json:"worktree,omitempty"`
	Worktrees   []*worktreeInfo  `json:"worktrees,omitzero"`
	AlreadyOpen *bool            `json:"already_open,omitempty"`
	WorkspaceID string           `json:"workspace_id,omitempty"`
	Path        string           `json:"path,omitempty"`
	Forced      *bool            `json:"forced,omitempty"`
}

var okResult = result{Type: "ok"}

type paneInfo struct {
	ID          string      `json:"pane_id"`
	TerminalID  string      `json:"terminal_id"`
	WorkspaceID string      `json:"workspace_id"`
	TabID       string      `json:"tab_id"`
	Focused     bool        `json:"focused"`
	Status      string      `json:"agent_status"`
	Revision    int         `json:"revision"`
	Cwd         string      `json:"cwd"`
	Kind        string      `json:"agent,omitempty"`
	Title       string      `json:"terminal_title,omitempty"`
	Label       string      `json:"label,omitempty"`
	Scroll      *scrollInfo `json:"scroll,omitempty"`

	Conversation *conversationInfo `json:"agent_session,omitempty"`

	Name      string `json:"name,omitempty"`
	Changes   *int   `json:"state_change_seq,omitempty"`
	Launching bool   `json:"launch_pending,omitempty"`
	Ready     bool   `json:"interactive_ready,omitempty"`
}

type conversationInfo struct {
	Source string `json:"source"`
	Agent  string `json:"agent"`
	Kind   string `json:"kind"`
	Value  string `json:"value"`
}

type scrollInfo struct {
	Offset    int `json:"offset_from_bottom"`
	MaxOffset int `json:"max_offset_from_bottom"`
	Rows      int `json:"viewport_rows"`
}

type tabInfo struct {
	ID          string `json:"tab_id"`
	WorkspaceID string `json:"workspace_id"`
	groupInfo
}

type workspaceInfo struct {
	ID          string            `json:"workspace_id"`
	TabCount    int               `json:"tab_count"`
	ActiveTabID string            `json:"active_tab_id"`
	Checkout    *checkoutInfo     `json:"worktree,omitempty"`
	Tokens      map[string]string `json:"tokens,omitempty"`
	groupInfo
}

type groupInfo struct {
	Number    int    `json:"number"`
	Label     string `json:"label"`
	Focused   bool   `json:"focused"`
	PaneCount int    `json:"pane_count"`
	Status    string `json:"agent_status"`
}

func (s *server) paneInfo(p *pane) *paneInfo {
	title, revision := p.state()
	return &paneInfo{
		ID:           p.id,
		TerminalID:   p.terminalID,
		WorkspaceID:  p.tab.workspace.id,
		TabID:        p.tab.id,
		Focused:      s.inView(p.tab) && p.tab.focused == p,
		Status:       p.status,
		Revision:     revision,
		Cwd:          p.dir,
		Kind:         p.kind,
		Title:        title,
		Label:        p.label,
		Scroll:       &scrollInfo{Rows: rows},
		Conversation: p.conversation,
	}
}

func (s *server) agentInfo(p *pane) *paneInfo {
	info := s.paneInfo(p)
	info.Label = ""
	info.Scroll = nil
	info.Name = p.name
	info.Changes = &p.changes
	info.Launching = p.launching
	info.Ready = p.started
	return info
}

func (s *server) tabInfo(t *tab) *tabInfo {
	return &tabInfo{
		ID:          t.id,
		WorkspaceID: t.workspace.id,
		groupInfo:   group(slices.Index(t.workspace.tabs, t), t.label, s.inView(t), t.panes),
	}
}

func (s *server) workspaceInfo(w *workspace) *workspaceInfo {
	return &workspaceInfo{
		ID:          w.id,
		TabCount:    len(w.tabs),
		ActiveTabID: w.active.id,
		Checkout:    w.checkout,
		Tokens:      w.tokens,
		groupInfo:   group(slices.Index(s.workspaces, w), w.label, s.focused == w, w.panes()),
	}
}

func group(index int, label string, focused bool, panes []*pane) groupInfo {
	byUrgency := []string{"blocked", "done", "working", "idle", "unknown"}
	urgent := len(byUrgency) - 1
	for _, p := range panes {
		urgent = min(urgent, slices.Index(byUrgency, p.status))
	}
	return groupInfo{
		Number:    index + 1,
		Label:     label,
		Focused:   focused,
		PaneCount: len(panes),
		Status:    byUrgency[urgent],
	}
}

// describe maps the items that pass a test. The result is never nil.
func describe[T, Info any](items []*T, wanted func(*T) bool, info func(*T) Info) []Info {
	infos := []Info{}
	for _, item := range items {
		if wanted == nil || wanted(item) {
			infos = append(infos, info(item))
		}
	}
	return infos
}
