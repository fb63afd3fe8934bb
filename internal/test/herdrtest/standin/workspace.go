//go:build unix

package standin

import "strings"

func (s *server) workspaceList(request) any {
	return result{Type: "workspace_list", Workspaces: describe(s.workspaces, nil, s.workspaceInfo)}
}

func (s *server) workspaceCreate(r request) any {
	p, err := s.open(s.addWorkspace(r.flag("--label")).addTab(""), r.flag("--cwd"), r)
	if err != nil {
		return fail("workspace_create_failed", "%v", err)
	}
	return s.opened("workspace_created", p)
}

func (s *server) opened(resultType string, p *pane) result {
	return result{
		Type:      resultType,
		Workspace: s.workspaceInfo(p.tab.workspace),
		Tab:       s.tabInfo(p.tab),
		RootPane:  s.paneInfo(p),
	}
}

func (s *server) workspaceGet(w *workspace, _ request) any {
	return result{Type: "workspace_info", Workspace: s.workspaceInfo(w)}
}

func (s *server) workspaceFocus(w *workspace, r request) any {
	s.focus(w.active.focused)
	return s.workspaceGet(w, r)
}

func (s *server) workspaceRename(w *workspace, r request) any {
	w.label = r.words()
	return s.workspaceGet(w, r)
}

func (s *server) workspaceReportMetadata(w *workspace, r request) any {
	if r.flag("--source") == "" {
		return usage("missing required --source")
	}
	if w.tokens == nil {
		w.tokens = map[string]string{}
	}
	for _, token := range r.flags["--token"] {
		name, value, _ := strings.Cut(token, "=")
		w.tokens[name] = value
	}
	for _, name := range r.flags["--clear-token"] {
		delete(w.tokens, name)
	}
	return Call{}
}

// workspaceClose closes a group's parent together with its children.
func (s *server) workspaceClose(w *workspace, _ request) any {
	panes := w.panes()
	for _, child := range s.children(w) {
		panes = append(panes, child.panes()...)
	}
	s.close(panes...)
	return okResult
}

func (s *server) children(parent *workspace) []*workspace {
	return describe(s.workspaces, func(w *workspace) bool {
		return parent.checkout != nil && !parent.checkout.Linked &&
			w.checkout != nil && w.checkout.Linked && w.checkout.repoInfo == parent.checkout.repoInfo
	}, func(w *workspace) *workspace { return w })
}

// closeWithin closes panes of w, unless that would close a whole group.
func (s *server) closeWithin(w *workspace, panes ...*pane) any {
	if len(panes) == len(w.panes()) && len(s.children(w)) > 0 {
		return fail("confirmation_required", "closing this would close a worktree group")
	}
	s.close(panes...)
	return okResult
}

func (s *server) tabList(r request) any {
	tabs := s.tabs()
	if id := r.flag("--workspace"); id != "" {
		w := s.workspace(id)
		if w == nil {
			return notFound("workspace", id)
		}
		tabs = w.tabs
	}
	return result{Type: "tab_list", Tabs: describe(tabs, nil, s.tabInfo)}
}

func (s *server) tabCreate(r request) any {
	w := s.workspace(r.flag("--workspace"))
	if w == nil {
		return notFound("workspace", r.flag("--workspace"))
	}
	p, err := s.open(w.addTab(r.flag("--label")), r.flag("--cwd"), r)
	if err != nil {
		return fail("tab_create_failed", "%v", err)
	}
	return result{Type: "tab_created", Tab: s.tabInfo(p.tab), RootPane: s.paneInfo(p)}
}

func (s *server) tabGet(t *tab, _ request) any { return result{Type: "tab_info", Tab: s.tabInfo(t)} }

func (s *server) tabFocus(t *tab, r request) any {
	s.focus(t.focused)
	return s.tabGet(t, r)
}

func (s *server) tabRename(t *tab, r request) any {
	t.label = r.words()
	return s.tabGet(t, r)
}

func (s *server) tabClose(t *tab, _ request) any { return s.closeWithin(t.workspace, t.panes...) }
