package necromancy

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// layout is what this machine's herdr has open.
type layout struct {
	workspaces []herdr.Workspace
	tabs       []herdr.Tab // by number
	panes      []herdr.Pane
}

// readLayout returns an empty layout with any error.
func readLayout(ctx context.Context) (layout, error) {
	var open layout
	var client herdr.Client
	calls, ctx := errgroup.WithContext(ctx)
	calls.Go(func() (err error) {
		open.workspaces, err = client.Workspaces(ctx)
		return err
	})
	calls.Go(func() (err error) {
		open.tabs, err = client.Tabs(ctx, "")
		return err
	})
	calls.Go(func() (err error) {
		open.panes, err = client.Panes(ctx, "")
		return err
	})
	if err := calls.Wait(); err != nil {
		return layout{}, err
	}
	slices.SortStableFunc(open.tabs, func(a, b herdr.Tab) int { return a.Number - b.Number })
	return open, nil
}

// candidate gives a workspace the directory of its first pane, as it has none of its own.
func (l layout) candidate(w herdr.Workspace) recalled.WorkspaceCandidate {
	first := firstOf(l.panes, func(p herdr.Pane) bool { return p.WorkspaceID == w.ID })
	return recalled.WorkspaceCandidate{ID: w.ID, Label: w.Label, Dir: first.Dir}
}

func (l layout) tabLabel(p herdr.Pane) string {
	return firstOf(l.tabs, func(t herdr.Tab) bool { return t.ID == p.TabID }).Label
}

// handle names a pane as workspace:tab.
func (l layout) handle(p herdr.Pane) string {
	workspace := firstOf(l.workspaces, func(w herdr.Workspace) bool { return w.ID == p.WorkspaceID })
	return workspace.Label + ":" + l.tabLabel(p)
}

// conversationIn is empty unless herdr's integration for the pane's agent is installed.
func conversationIn(p herdr.Pane) string {
	if p.Conversation == nil {
		return ""
	}
	return p.Conversation.Value
}

// firstOf returns the zero value if nothing matches.
func firstOf[T any](all []T, matches func(T) bool) (first T) {
	if i := slices.IndexFunc(all, matches); i >= 0 {
		first = all[i]
	}
	return first
}

func allOf[T any](all []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !matches(item) })
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
