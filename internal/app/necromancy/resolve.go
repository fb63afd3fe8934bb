package necromancy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// ResolveRequest names a place in herdr.
type ResolveRequest struct {
	// Handle is "workspace:tab", a bare workspace, or ":2" or "2" for a tab of the caller's workspace.
	Handle string
	// WorkspaceID is the caller's workspace. Empty means $HERDR_WORKSPACE_ID.
	WorkspaceID string
	// Current is the ID of the caller's own conversation.
	Current string
}

// Resolve finds the Claude Code conversation that is open at a handle. It never guesses among several.
func Resolve(ctx context.Context, request ResolveRequest) (recalled.Resolution, error) {
	name, tab := splitHandle(request.Handle)
	own := cmp.Or(request.WorkspaceID, os.Getenv("HERDR_WORKSPACE_ID"))
	switch {
	case name == "" && tab == "":
		return notFound("invalid_handle", "%q names nothing: write workspace:tab", request.Handle), nil
	case name == "" && own == "":
		const advice = `%q is a tab of your own workspace: pass "workspaceId"`
		return notFound("no_current_workspace", advice, request.Handle), nil
	}
	open, err := readLayout(ctx)
	if err != nil {
		return nil, err
	}
	matches := open.workspacesNamed(name, own)
	switch len(matches) {
	case 0:
		return notFound("workspace", "herdr has no workspace %q: try necromancy_find_spaces", cmp.Or(name, own)), nil
	case 1:
		return open.conversationAt(matches[0], tab, request.Current), nil
	}
	several := recalled.Ambiguous[recalled.WorkspaceCandidate]{Status: "ambiguous_workspace", Query: name}
	several.Candidates, several.Truncated = candidates(matches, open.candidate)
	return several, nil
}

func splitHandle(handle string) (workspace, tab string) {
	workspace, tab, hasTab := strings.Cut(handle, ":")
	workspace = strings.TrimSpace(workspace)
	if _, err := strconv.ParseUint(workspace, 10, 32); err == nil && !hasTab {
		return "", workspace
	}
	return workspace, strings.TrimSpace(tab)
}

// workspacesNamed takes a whole label before a part of one. No name means the caller's own.
func (l layout) workspacesNamed(name, ownID string) []herdr.Workspace {
	if name == "" {
		return allOf(l.workspaces, func(w herdr.Workspace) bool { return w.ID == ownID })
	}
	exact := allOf(l.workspaces, func(w herdr.Workspace) bool { return strings.EqualFold(w.Label, name) })
	if len(exact) > 0 {
		return exact
	}
	return allOf(l.workspaces, func(w herdr.Workspace) bool { return containsFold(w.Label, name) })
}

// tabNamed takes a label before a position.
func (l layout) tabNamed(w herdr.Workspace, name string) (herdr.Tab, bool) {
	tabs := allOf(l.tabs, func(t herdr.Tab) bool { return t.WorkspaceID == w.ID })
	if tab := firstOf(tabs, func(t herdr.Tab) bool { return strings.EqualFold(t.Label, name) }); tab.ID != "" {
		return tab, true
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(tabs) {
		return tabs[n-1], true
	}
	return herdr.Tab{}, false
}

func (l layout) conversationAt(w herdr.Workspace, tabName, currentID string) recalled.Resolution {
	panes := allOf(l.panes, func(p herdr.Pane) bool {
		return p.WorkspaceID == w.ID && p.Kind == "claude" && transcript.IsID(conversationIn(p))
	})
	var tabLabel *string
	if tabName != "" {
		tab, ok := l.tabNamed(w, tabName)
		if !ok {
			return notFound("tab", "workspace %q has no tab %q", w.Label, tabName)
		}
		panes = allOf(panes, func(p herdr.Pane) bool { return p.TabID == tab.ID })
		tabLabel = &tab.Label
	}
	switch len(panes) {
	case 0:
		return notFound("no_claude_agent", "herdr knows of no Claude Code conversation there; "+
			"it learns their IDs only after `herdr integration install claude`")
	case 1:
		id := conversationIn(panes[0])
		return recalled.Resolved{
			Status:          "resolved",
			ID:              id,
			Dir:             panes[0].Dir,
			WorkspaceLabel:  w.Label,
			MatchedTabLabel: tabLabel,
			Handle:          l.handle(panes[0]),
			Live:            true,
			IsCurrent:       strings.EqualFold(id, currentID),
		}
	}
	several := recalled.Ambiguous[recalled.PaneCandidate]{Status: "ambiguous_pane", WorkspaceLabel: w.Label}
	several.Candidates, several.Truncated = candidates(panes, func(p herdr.Pane) recalled.PaneCandidate {
		return recalled.PaneCandidate{PaneID: p.ID, ID: conversationIn(p), TabLabel: l.tabLabel(p), Dir: p.Dir}
	})
	return several
}

// candidates describes as many of the matches as a result may hold.
func candidates[Match, Candidate any](matches []Match, describe func(Match) Candidate) (_ []Candidate, cut bool) {
	described := make([]Candidate, min(len(matches), recalled.MaxSpaces))
	for i := range described {
		described[i] = describe(matches[i])
	}
	return described, len(described) < len(matches)
}

func notFound(reason, format string, args ...any) recalled.Unresolved {
	const detailChars = 400
	detail := transcript.Clip(fmt.Sprintf(format, args...), detailChars)
	return recalled.Unresolved{Status: "not_found", Reason: reason, Detail: detail}
}
