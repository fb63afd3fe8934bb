package mcp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

type resolveArgs struct {
	caller
	Handle      string `json:"handle" jsonschema:"workspace:tab, a bare workspace, or :2 or 2 for a tab of your own workspace"`
	WorkspaceID string `json:"workspaceId,omitempty" jsonschema:"your own workspace: $HERDR_WORKSPACE_ID"`
}

type (
	resolved struct {
		Status          string  `json:"status"`
		ID              string  `json:"sessionId"`
		Dir             string  `json:"cwd"`
		WorkspaceLabel  string  `json:"workspaceLabel"`
		MatchedTabLabel *string `json:"matchedTabLabel"`
		Handle          string  `json:"handle"`
		Live            bool    `json:"live"`
		IsCurrent       bool    `json:"isCurrent"`
	}
	ambiguous[Candidate any] struct {
		Status         string      `json:"status"`
		Query          string      `json:"query,omitempty"`
		WorkspaceLabel string      `json:"workspaceLabel,omitempty"`
		Candidates     []Candidate `json:"candidates"`
		Truncated      bool        `json:"truncated,omitempty"`
	}
	paneCandidate struct {
		PaneID   string `json:"paneId"`
		ID       string `json:"sessionId"`
		TabLabel string `json:"tabLabel"`
		Dir      string `json:"cwd"`
	}
	unresolved struct {
		Status string `json:"status"`
		Reason string `json:"reason"`
		Detail string `json:"detail"`
	}
)

func (a ambiguous[Candidate]) capped() ambiguous[Candidate] {
	if len(a.Candidates) > transcript.MaxSpaces {
		a.Candidates, a.Truncated = a.Candidates[:transcript.MaxSpaces], true
	}
	return a
}

func notFound(reason, format string, args ...any) unresolved {
	return unresolved{"not_found", reason, transcript.Clip(fmt.Sprintf(format, args...), 400)}
}

func resolveTool() tool[resolveArgs] {
	return tool[resolveArgs]{
		name: "necromancy_resolve", title: "Find the conversation in a herdr tab",
		description: "Turn a herdr handle into the live Claude Code conversation there. status is resolved, " +
			"ambiguous_workspace or ambiguous_pane (with candidates: ask, don't guess), or not_found (with a reason).",
		run: resolve,
	}
}

func resolve(ctx context.Context, in resolveArgs) (any, error) {
	name, tab, _ := strings.Cut(in.Handle, ":")
	name, tab = strings.TrimSpace(name), strings.TrimSpace(tab)
	if _, err := strconv.ParseUint(name, 10, 32); err == nil && !strings.Contains(in.Handle, ":") {
		name, tab = "", name
	}
	own := cmp.Or(in.WorkspaceID, os.Getenv("HERDR_WORKSPACE_ID"))
	switch {
	case name == "" && tab == "":
		return notFound("invalid_handle", "%q names nothing: write workspace:tab", in.Handle), nil
	case name == "" && own == "":
		return notFound("no_current_workspace", `%q is a tab of your own workspace: pass "workspaceId"`, in.Handle), nil
	}
	live, err := readHerd(ctx)
	if err != nil {
		return nil, err
	}
	switch matches := live.workspacesNamed(name, own); len(matches) {
	case 0:
		return notFound("workspace", "herdr has no workspace %q: try necromancy_find_spaces", cmp.Or(name, own)), nil
	case 1:
		return live.conversationAt(matches[0], tab, in.CurrentSessionID), nil
	default:
		return ambiguous[workspaceCandidate]{Status: "ambiguous_workspace", Query: name, Candidates: views(matches, live.candidate)}.capped(), nil
	}
}

func (h herd) workspacesNamed(name, ownID string) []herdr.Workspace {
	if name == "" {
		return allOf(h.workspaces, func(w herdr.Workspace) bool { return w.ID == ownID })
	}
	if exact := allOf(h.workspaces, func(w herdr.Workspace) bool { return strings.EqualFold(w.Label, name) }); len(exact) > 0 {
		return exact
	}
	return allOf(h.workspaces, func(w herdr.Workspace) bool { return containsFold(w.Label, name) })
}

// tabNamed takes a label before a position.
func (h herd) tabNamed(w herdr.Workspace, name string) (herdr.Tab, bool) {
	tabs := allOf(h.tabs, func(t herdr.Tab) bool { return t.WorkspaceID == w.ID })
	if tab := firstOf(tabs, func(t herdr.Tab) bool { return strings.EqualFold(t.Label, name) }); tab.ID != "" {
		return tab, true
	}
	if n, err := strconv.Atoi(name); err == nil && 1 <= n && n <= len(tabs) {
		return tabs[n-1], true
	}
	return herdr.Tab{}, false
}

func (h herd) conversationAt(w herdr.Workspace, tabName, currentID string) any {
	panes := allOf(h.panes, func(p herdr.Pane) bool {
		return p.WorkspaceID == w.ID && p.Kind == "claude" && transcript.IsID(conversationIn(p))
	})
	var tabLabel *string
	if tabName != "" {
		tab, ok := h.tabNamed(w, tabName)
		if !ok {
			return notFound("tab", "workspace %q has no tab %q", w.Label, tabName)
		}
		panes, tabLabel = allOf(panes, func(p herdr.Pane) bool { return p.TabID == tab.ID }), &tab.Label
	}
	switch len(panes) {
	case 0:
		return notFound("no_claude_agent", "herdr knows of no Claude Code conversation there; "+
			"it learns their IDs only after `herdr integration install claude`")
	case 1:
		id := conversationIn(panes[0])
		return resolved{"resolved", id, panes[0].Dir, w.Label, tabLabel, h.handle(panes[0]), true, strings.EqualFold(id, currentID)}
	}
	return ambiguous[paneCandidate]{Status: "ambiguous_pane", WorkspaceLabel: w.Label, Candidates: views(panes, func(p herdr.Pane) paneCandidate {
		return paneCandidate{p.ID, conversationIn(p), h.tabLabel(p), p.Dir}
	})}.capped()
}
