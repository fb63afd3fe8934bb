package app

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// sidebarState is what herdr's sidebar, or tmux's status line, may show of a session.
// The multiplexer shows what the agent is doing by itself.
func sidebarState(work report.Work) string {
	switch {
	case work.Stage == report.Merged:
		return "merged"
	case len(work.ConflictsWith) > 0:
		return "conflicting"
	case work.Stage == report.InReview:
		return "in review"
	}
	return ""
}

// showStates offers the state of each listed session to its pane.
func showStates(ctx context.Context, sessions []*fleet.Session, list *report.List) error {
	states := map[*fleet.Session]string{}
	for _, s := range sessions {
		isOwnRow := func(row report.ListedSession) bool { return row.ID == s.ID() && !row.Foreign }
		if at := slices.IndexFunc(list.Sessions, isOwnRow); at >= 0 {
			states[s] = sidebarState(list.Sessions[at].Work)
		}
	}
	return fleet.ShowStates(ctx, states)
}

// refreshSidebar brings the panes' states up to date, which a list does.
func (c Caller) refreshSidebar(ctx context.Context) error {
	_, err := List(ctx, ListRequest{Caller: c})
	return err
}
