package necromancy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// FindSpaces lists the directories that have conversations, last active first. The query is
// part of a directory, or of the label or ID of a workspace that is open on it.
func FindSpaces(ctx context.Context, query string, limit int) (recalled.Spaces, error) {
	spaces, skipped, err := transcript.Default().Spaces(ctx)
	if err != nil {
		return recalled.Spaces{}, err
	}
	open, herdrErr := readLayout(ctx)
	workspaces := map[string]recalled.WorkspaceCandidate{}
	for _, workspace := range slices.Backward(open.workspaces) { // the first one wins
		candidate := open.candidate(workspace)
		workspaces[transcript.Slug(candidate.Dir)] = candidate
	}
	matches := []recalled.LabelledSpace{}
	for _, space := range spaces {
		labelled := recalled.LabelledSpace{Space: space}
		workspace, isOpen := workspaces[space.Folder]
		if isOpen {
			labelled.Dir = workspace.Dir
			labelled.Label = &workspace.Label
			labelled.WorkspaceID = &workspace.ID
		}
		names := []string{labelled.Dir, workspace.Label, workspace.ID}
		if slices.ContainsFunc(names, func(name string) bool { return containsFold(name, query) }) {
			matches = append(matches, labelled)
		}
	}
	shown := min(len(matches), cmp.Or(limit, recalled.MaxSpaces))
	return recalled.Spaces{
		Spaces:     matches[:shown],
		Total:      len(matches),
		Truncated:  shown < len(matches),
		HerdrFault: faultOf(herdrErr),
		Skipped:    skipped,
	}, nil
}

// ListRequest chooses a page of the conversations that were started in Dir.
type ListRequest struct {
	Dir string
	// Current is the ID of the caller's own conversation.
	Current string
	Offset  int
	Limit   int
}

// List previews a directory's conversations, newest first, and says which are open in herdr.
func List(ctx context.Context, request ListRequest) (recalled.Listing, error) {
	listed, page, err := transcript.Default().List(ctx, request.Dir, request.Offset, request.Limit)
	if err != nil {
		return recalled.Listing{}, err
	}
	open, herdrErr := readLayout(ctx)
	rows := make([]recalled.LiveListed, len(listed))
	for i, conversation := range listed {
		rows[i].Listed = conversation
		rows[i].Current = strings.EqualFold(conversation.ID, request.Current)
		for _, pane := range open.panes {
			if pane.Kind != "" && strings.EqualFold(conversationIn(pane), conversation.ID) {
				rows[i].Live = true
				rows[i].Handle = open.handle(pane)
			}
		}
	}
	return recalled.Listing{Conversations: rows, Page: page, HerdrFault: faultOf(herdrErr)}, nil
}

func faultOf(err error) recalled.HerdrFault {
	if err == nil {
		return recalled.HerdrFault{}
	}
	return recalled.HerdrFault{Degraded: true, Reason: err.Error()}
}
