//go:build unix

package standin

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"sync"
)

type workspace struct {
	serial    int
	id, label string
	tabs      []*tab
	active    *tab
	checkout  *checkoutInfo
	tokens    map[string]string

	tabsMade, panesMade int
}

// tab lays its panes out in one row or one column.
type tab struct {
	id, label string
	workspace *workspace
	panes     []*pane
	focused   *pane
	stacked   bool
}

type pane struct {
	*terminal
	id, label, dir string
	tab            *tab
	closed         bool
	// conversation is what herdr's integration for the agent has reported, or nil.
	conversation *conversationInfo

	kind, name, status string
	launching, started bool
	changes            int
	seen               int // the revision that status is of
}

// counter spells n as herdr's IDs do: w9 is followed by wA.
func counter(n int) string {
	const symbols = "123456789ABCDEFGHJKMNPQRSTVWXYZ0"
	if n <= len(symbols) {
		return symbols[n-1 : n]
	}
	return counter((n-1)/len(symbols)) + counter((n-1)%len(symbols)+1)
}

func (s *server) addWorkspace(label string) *workspace {
	s.created++
	w := &workspace{serial: s.created, id: "w" + counter(s.created)}
	w.label = cmp.Or(label, w.id)
	s.workspaces = append(s.workspaces, w)
	s.focused = cmp.Or(s.focused, w)
	return w
}

func (w *workspace) addTab(label string) *tab {
	w.tabsMade++
	t := &tab{id: w.id + ":t" + counter(w.tabsMade), label: cmp.Or(label, strconv.Itoa(w.tabsMade)), workspace: w}
	w.tabs = append(w.tabs, t)
	w.active = cmp.Or(w.active, t)
	return t
}

// place puts a pane in a tab. It gets a new ID unless it stays in its workspace.
func (t *tab) place(p *pane) {
	if w := t.workspace; p.tab == nil || p.tab.workspace != w {
		w.panesMade++
		p.id = w.id + ":p" + counter(w.panesMade)
	}
	p.tab = t
	t.panes = append(t.panes, p)
	t.focused = cmp.Or(t.focused, p)
}

// spawn starts a shell in a new pane of t.
func (s *server) spawn(t *tab, dir string, env []string) (*pane, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = os.Getenv("HOME")
	}
	p := &pane{dir: dir, status: "unknown"}
	t.place(p)
	self, _ := os.Executable()
	env = slices.Concat(os.Environ(), env, []string{
		"HERDR_ENV=1",
		"HERDR_SOCKET_PATH=" + s.socket,
		"HERDR_BIN_PATH=" + self,
		"HERDR_WORKSPACE_ID=" + t.workspace.id,
		"HERDR_TAB_ID=" + t.id,
		"HERDR_PANE_ID=" + p.id,
		"TERM=xterm-256color",
		"COLORTERM=truecolor",
	})
	if s.session != "default" && s.session != "" {
		env = append(env, "HERDR_SESSION="+s.session)
	}
	var err error
	p.terminal, err = openTerminal(dir, env, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.close(p)
	})
	if err != nil {
		s.detach(p)
	}
	return p, err
}

// detach takes a pane out of its tab, and drops a tab or workspace left empty.
func (s *server) detach(p *pane) {
	t := p.tab
	w := p.tab.workspace
	t.panes, t.focused = without(t.panes, p, t.focused)
	if len(t.panes) == 0 {
		w.tabs, w.active = without(w.tabs, t, w.active)
	}
	if len(w.tabs) == 0 {
		s.workspaces, s.focused = without(s.workspaces, w, s.focused)
	}
}

// without removes an item, and moves the focus off it.
func without[T any](items []*T, gone, focus *T) ([]*T, *T) {
	items = slices.DeleteFunc(slices.Clone(items), func(item *T) bool { return item == gone })
	switch {
	case len(items) == 0:
		return nil, nil
	case focus == gone:
		return items, items[0]
	}
	return items, focus
}

func (s *server) close(panes ...*pane) {
	var ending sync.WaitGroup
	for _, p := range panes {
		if !p.closed {
			p.closed = true
			s.detach(p)
			ending.Go(p.end)
		}
	}
	ending.Wait()
}

func (s *server) focus(p *pane) {
	s.focused = p.tab.workspace
	p.tab.workspace.active = p.tab
	p.tab.focused = p
	for _, other := range p.tab.panes {
		if other.status == "done" {
			other.status = "idle"
		}
	}
}

func (s *server) inView(t *tab) bool { return s.focused == t.workspace && t.workspace.active == t }

func (w *workspace) panes() []*pane {
	var panes []*pane
	for _, t := range w.tabs {
		panes = append(panes, t.panes...)
	}
	return panes
}

func (s *server) tabs() []*tab {
	var tabs []*tab
	for _, w := range s.workspaces {
		tabs = append(tabs, w.tabs...)
	}
	return tabs
}

func (s *server) panes() []*pane {
	var panes []*pane
	for _, w := range s.workspaces {
		panes = append(panes, w.panes()...)
	}
	return panes
}

func first[T any](items []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i]
	}
	return nil
}

// workspace also takes a position, and no ID for the one in focus.
func (s *server) workspace(id string) *workspace {
	if id == "" {
		return s.focused
	}
	if n, err := strconv.Atoi(id); err == nil && n >= 1 && n <= len(s.workspaces) {
		return s.workspaces[n-1]
	}
	return first(s.workspaces, func(w *workspace) bool { return w.id == id })
}

func (s *server) tab(id string) *tab { return first(s.tabs(), func(t *tab) bool { return t.id == id }) }

func (s *server) pane(id string) *pane {
	return first(s.panes(), func(p *pane) bool { return p.id == id })
}

func (s *server) agent(target string) *pane {
	return first(s.panes(), func(p *pane) bool { return p.kind != "" && (p.id == target || p.name == target) })
}
