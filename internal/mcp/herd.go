package mcp

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/herdr"
)

// herd is what this machine's herdr has open.
type herd struct {
	workspaces []herdr.Workspace
	tabs       []herdr.Tab // by number
	panes      []herdr.Pane
}

// readHerd returns an empty herd with any error.
func readHerd(ctx context.Context) (herd, error) {
	var h herd
	var client herdr.Client
	calls, ctx := errgroup.WithContext(ctx)
	calls.Go(func() (err error) { h.workspaces, err = client.Workspaces(ctx); return err })
	calls.Go(func() (err error) { h.tabs, err = client.Tabs(ctx, ""); return err })
	calls.Go(func() (err error) { h.panes, err = client.Panes(ctx, ""); return err })
	if err := calls.Wait(); err != nil {
		return herd{}, err
	}
	slices.SortStableFunc(h.tabs, func(a, b herdr.Tab) int { return a.Number - b.Number })
	return h, nil
}

type workspaceCandidate struct {
	ID    string `json:"workspaceId"`
	Label string `json:"label"`
	Dir   string `json:"cwd"`
}

// candidate gives a workspace the directory of its first pane, as it has none of its own.
func (h herd) candidate(w herdr.Workspace) workspaceCandidate {
	first := firstOf(h.panes, func(p herdr.Pane) bool { return p.WorkspaceID == w.ID })
	return workspaceCandidate{w.ID, w.Label, first.Dir}
}

func (h herd) tabLabel(p herdr.Pane) string {
	return firstOf(h.tabs, func(t herdr.Tab) bool { return t.ID == p.TabID }).Label
}

func (h herd) handle(p herdr.Pane) string {
	return firstOf(h.workspaces, func(w herdr.Workspace) bool { return w.ID == p.WorkspaceID }).Label + ":" + h.tabLabel(p)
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
