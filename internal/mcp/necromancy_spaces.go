package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

// degradation says that a result lacks what herdr would have added.
type degradation struct {
	Degraded bool   `json:"degraded"`
	Reason   string `json:"degradedReason,omitempty"`
}

func degradedBy(err error) degradation {
	if err == nil {
		return degradation{}
	}
	return degradation{true, err.Error()}
}

type findSpacesArgs struct {
	Query string `json:"query,omitempty" jsonschema:"part of a directory, a workspace's label or its ID"`
	Limit int    `json:"limit,omitempty"`
}

type labelledSpace struct {
	transcript.Space
	Label       *string `json:"label"`
	WorkspaceID *string `json:"workspaceId"`
}

type foundSpaces struct {
	Spaces    []labelledSpace `json:"spaces"`
	Total     int             `json:"total"`
	Truncated bool            `json:"truncated"`
	degradation
	Skipped transcript.Skipped `json:"skipped,omitzero"`
}

func findSpacesTool() tool[findSpacesArgs] {
	return tool[findSpacesArgs]{
		name: "necromancy_find_spaces", title: "Find projects with conversations",
		description: "The directories that have Claude Code conversations, last active first, with the herdr workspace open on each. " +
			"Pass a cwd (or, failing that, its folder) to the other tools. truncated: narrow with query. degraded: herdr did not answer.",
		ranges: map[string]span{"limit": {1, transcript.MaxSpaces}},
		run:    findSpaces,
	}
}

func findSpaces(ctx context.Context, in findSpacesArgs) (any, error) {
	spaces, skipped, err := transcript.Default().Spaces(ctx)
	if err != nil {
		return nil, err
	}
	live, err := readHerd(ctx)
	found := foundSpaces{Spaces: []labelledSpace{}, degradation: degradedBy(err), Skipped: skipped}
	open := map[string]workspaceCandidate{}
	for _, workspace := range slices.Backward(live.workspaces) { // the first one wins
		candidate := live.candidate(workspace)
		open[transcript.Slug(candidate.Dir)] = candidate
	}
	for _, space := range spaces {
		labelled := labelledSpace{Space: space}
		workspace, ok := open[space.Folder]
		if ok {
			labelled.Dir, labelled.Label, labelled.WorkspaceID = workspace.Dir, &workspace.Label, &workspace.ID
		}
		if containsFold(labelled.Dir, in.Query) || containsFold(workspace.Label, in.Query) || containsFold(workspace.ID, in.Query) {
			found.Spaces = append(found.Spaces, labelled)
		}
	}
	found.Total = len(found.Spaces)
	found.Spaces = found.Spaces[:min(found.Total, cmp.Or(in.Limit, transcript.MaxSpaces))]
	found.Truncated = len(found.Spaces) < found.Total
	return found, nil
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

type listSessionsArgs struct {
	inSpace
	caller
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
}

type listedConversation struct {
	transcript.Listed
	Live    bool   `json:"live"`
	Handle  string `json:"handle,omitempty"`
	Current bool   `json:"current,omitempty"`
}

type listedConversations struct {
	Sessions []listedConversation `json:"sessions"`
	transcript.Page
	degradation
}

func listSessionsTool() tool[listSessionsArgs] {
	return tool[listSessionsArgs]{
		name: "necromancy_list_sessions", title: "List a directory's conversations",
		description: "Every Claude Code conversation started in a directory, newest first, with a preview. One that is live in herdr " +
			"has its handle. truncated: pass nextOffset as offset for more. degraded: herdr did not answer, so none is marked live.",
		ranges: map[string]span{"offset": {}, "limit": {1, transcript.MaxListed}},
		run:    listConversations,
	}
}

func listConversations(ctx context.Context, in listSessionsArgs) (any, error) {
	listed, page, err := transcript.Default().List(ctx, in.Dir, in.Offset, in.Limit)
	if err != nil {
		return nil, err
	}
	live, err := readHerd(ctx)
	return listedConversations{Page: page, degradation: degradedBy(err), Sessions: views(listed, func(c transcript.Listed) listedConversation {
		shown := listedConversation{Listed: c, Current: strings.EqualFold(c.ID, in.CurrentSessionID)}
		for _, pane := range live.panes {
			if pane.Kind != "" && strings.EqualFold(conversationIn(pane), c.ID) {
				shown.Live, shown.Handle = true, live.handle(pane)
			}
		}
		return shown
	})}, nil
}
