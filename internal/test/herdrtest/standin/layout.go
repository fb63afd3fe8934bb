//go:build unix

package standin

import (
	"cmp"
	"slices"
)

type changeInfo struct {
	Changed bool        `json:"changed"`
	Reason  string      `json:"reason,omitempty"`
	Source  string      `json:"source_pane_id,omitempty"`
	Focused string      `json:"focused_pane_id"`
	Layout  *layoutInfo `json:"layout,omitempty"`

	Pane              *paneInfo   `json:"pane,omitempty"`
	PreviousPane      string      `json:"previous_pane_id,omitempty"`
	PreviousTab       string      `json:"previous_tab_id,omitempty"`
	PreviousWorkspace string      `json:"previous_workspace_id,omitempty"`
	TargetLayout      *layoutInfo `json:"target_layout,omitempty"`
}

type layoutInfo struct {
	WorkspaceID string       `json:"workspace_id"`
	TabID       string       `json:"tab_id"`
	Zoomed      bool         `json:"zoomed"`
	Area        rect         `json:"area"`
	Focused     string       `json:"focused_pane_id"`
	Panes       []layoutPane `json:"panes"`
	Splits      [0]struct{}  `json:"splits"` // not modelled
}

type layoutPane struct {
	ID      string `json:"pane_id"`
	Focused bool   `json:"focused"`
	Rect    rect   `json:"rect"`
}

type rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (t *tab) layout() *layoutInfo {
	layout := &layoutInfo{
		WorkspaceID: t.workspace.id,
		TabID:       t.id,
		Area:        rect{Width: columns, Height: rows},
		Focused:     t.focused.id,
	}
	width := columns / len(t.panes)
	height := rows / len(t.panes)
	for i, p := range t.panes {
		place := rect{X: i * width, Width: width, Height: rows}
		if t.stacked {
			place = rect{Y: i * height, Width: columns, Height: height}
		}
		layout.Panes = append(layout.Panes, layoutPane{ID: p.id, Focused: p == t.focused, Rect: place})
	}
	return layout
}

func (p *pane) neighbor(direction string) *pane {
	steps := map[string]int{"left": -1, "right": 1}
	if p.tab.stacked {
		steps = map[string]int{"up": -1, "down": 1}
	}
	i := slices.Index(p.tab.panes, p) + steps[direction]
	if steps[direction] == 0 || i < 0 || i >= len(p.tab.panes) {
		return nil
	}
	return p.tab.panes[i]
}

func (p *pane) change(reason string) *changeInfo {
	return &changeInfo{
		Changed: reason == "",
		Reason:  reason,
		Source:  p.id,
		Focused: p.tab.focused.id,
		Layout:  p.tab.layout(),
	}
}

func (s *server) paneFocus(p *pane, r request) any {
	reason := "no_neighbor"
	if next := p.neighbor(r.flag("--direction")); next != nil {
		s.focus(next)
		reason = ""
	}
	return result{Type: "pane_focus_direction", Focus: p.change(reason)}
}

func (s *server) paneSwap(r request) any {
	id := cmp.Or(r.flag("--pane"), r.flag("--source-pane"))
	p := s.pane(id)
	if p == nil {
		return notFound("pane", id)
	}
	other := s.pane(r.flag("--target-pane"))
	reason := "not_found"
	if r.has("--direction") {
		other = p.neighbor(r.flag("--direction"))
		reason = "no_neighbor"
	}
	switch panes := p.tab.panes; {
	case other == nil:
	case other == p:
		reason = "same_pane"
	case other.tab != p.tab:
		reason = "cross_tab"
	default:
		i := slices.Index(panes, p)
		j := slices.Index(panes, other)
		panes[i] = other
		panes[j] = p
		reason = ""
	}
	return result{Type: "pane_swap", Swap: p.change(reason)}
}

func (s *server) paneMove(p *pane, r request) any {
	change := &changeInfo{PreviousPane: p.id, PreviousTab: p.tab.id, PreviousWorkspace: p.tab.workspace.id}
	to := s.tab(r.flag("--tab"))
	switch w := s.workspace(cmp.Or(r.flag("--workspace"), p.tab.workspace.id)); {
	case r.has("--new-workspace"):
		to = s.addWorkspace(r.flag("--label")).addTab(r.flag("--tab-label"))
	case w == nil:
		return notFound("workspace", r.flag("--workspace"))
	case r.has("--new-tab"):
		to = w.addTab(r.flag("--label"))
	case to == nil:
		return notFound("tab", r.flag("--tab"))
	}
	change.Changed = to != p.tab
	if change.Changed {
		s.detach(p)
		to.place(p)
	} else {
		change.Reason = "same_tab"
	}
	if !r.has("--no-focus") {
		s.focus(p)
	}
	change.Pane = s.paneInfo(p)
	change.Focused = to.focused.id
	change.TargetLayout = to.layout()
	return result{Type: "pane_move", Move: change}
}
