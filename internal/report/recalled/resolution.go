package recalled

// Resolution is the result of necromancy_resolve: a [Resolved], an [Ambiguous] or an [Unresolved].
type Resolution interface{ resolution() }

func (Resolved) resolution()     {}
func (Ambiguous[C]) resolution() {}
func (Unresolved) resolution()   {}

// Resolved is the one conversation that a herdr handle names.
type Resolved struct {
	Status          string  `json:"status"`
	ID              string  `json:"sessionId"`
	Dir             string  `json:"cwd"`
	WorkspaceLabel  string  `json:"workspaceLabel"`
	MatchedTabLabel *string `json:"matchedTabLabel"`
	Handle          string  `json:"handle"`
	Live            bool    `json:"live"`
	IsCurrent       bool    `json:"isCurrent"`
}

// Ambiguous lists the workspaces or the panes that a handle could mean.
type Ambiguous[C WorkspaceCandidate | PaneCandidate] struct {
	Status         string `json:"status"`
	Query          string `json:"query,omitempty"`
	WorkspaceLabel string `json:"workspaceLabel,omitempty"`
	Candidates     []C    `json:"candidates"`
	Truncated      bool   `json:"truncated,omitempty"`
}

// WorkspaceCandidate is a herdr workspace, with the directory of its first pane.
type WorkspaceCandidate struct {
	ID    string `json:"workspaceId"`
	Label string `json:"label"`
	Dir   string `json:"cwd"`
}

// PaneCandidate is a pane that has a conversation.
type PaneCandidate struct {
	PaneID   string `json:"paneId"`
	ID       string `json:"sessionId"`
	TabLabel string `json:"tabLabel"`
	Dir      string `json:"cwd"`
}

// Unresolved says why a handle names no conversation.
type Unresolved struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}
