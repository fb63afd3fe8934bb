//go:build unix

package standin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func (s *server) paneList(r request) any {
	panes := s.panes()
	if id := r.flag("--workspace"); id != "" {
		w := s.workspace(id)
		if w == nil {
			return notFound("workspace", id)
		}
		panes = w.panes()
	}
	return result{Type: "pane_list", Panes: describe(panes, nil, s.paneInfo)}
}

func (s *server) paneGet(p *pane, _ request) any {
	return result{Type: "pane_info", Pane: s.paneInfo(p)}
}

func (s *server) paneRead(p *pane, r request) any {
	lines, _ := strconv.Atoi(r.flag("--lines"))
	styled := r.has("--ansi") || r.flag("--format") == "ansi"
	switch source := cmp.Or(r.flag("--source"), "recent"); source {
	case "recent", "recent-unwrapped":
		return Call{Stdout: p.read(min(cmp.Or(lines, 80), 1000), styled)}
	case "visible", "detection":
		return Call{Stdout: p.read(min(lines, rows), styled && source == "visible")}
	}
	return Call{Code: 1, Stderr: "Error: invalid read source\n"}
}

func (s *server) paneRun(p *pane, r request) any {
	p.send(p.pasted(r.words()) + "\r")
	return Call{}
}

func (s *server) paneSendText(p *pane, r request) any {
	p.send(r.words())
	return Call{}
}

func (s *server) paneSendKeys(p *pane, r request) any {
	keys, err := encodeKeys(r.args[1:])
	if err != nil {
		return err
	}
	p.send(keys)
	return Call{}
}

func (s *server) paneClose(p *pane, _ request) any { return s.closeWithin(p.tab.workspace, p) }

func (s *server) paneRename(p *pane, r request) any {
	p.label = strings.TrimSpace(r.words())
	if r.words() == "--clear" {
		p.label = ""
	}
	return s.paneGet(p, r)
}

func (s *server) paneReportConversation(p *pane, r request) any {
	p.conversation = &conversationInfo{
		Source: r.flag("--source"),
		Agent:  r.flag("--agent"),
		Kind:   "id",
		Value:  r.flag("--agent-session-id"),
	}
	return Call{}
}

type processInfo struct {
	PaneID     string        `json:"pane_id"`
	Shell      int           `json:"shell_pid"`
	Group      int           `json:"foreground_process_group_id"`
	Foreground []processItem `json:"foreground_processes,omitempty"`
}

type processItem struct {
	PID  int      `json:"pid"`
	Name string   `json:"name"`
	Argv []string `json:"argv"`
}

// paneProcessInfo lists only the leader of the foreground group.
func (s *server) paneProcessInfo(p *pane, _ request) any {
	info := &processInfo{PaneID: p.id, Shell: p.shell, Group: p.foreground()}
	if argv := argvOf(info.Group); len(argv) > 0 {
		info.Foreground = []processItem{{info.Group, filepath.Base(argv[0]), argv}}
	}
	return result{Type: "pane_process_info", ProcessInfo: info}
}

func (s *server) paneSplit(p *pane, r request) any {
	if !slices.Contains([]string{"right", "down"}, r.flag("--direction")) {
		return usage("--direction must be right or down")
	}
	p.tab.stacked = r.flag("--direction") == "down"
	added, err := s.open(p.tab, cmp.Or(r.flag("--cwd"), p.dir), r)
	if err != nil {
		return fail("pane_split_failed", "%v", err)
	}
	return s.paneGet(added, r)
}

// open adds a shell to a tab, with the request's environment and focus.
func (s *server) open(t *tab, dir string, r request) (*pane, error) {
	p, err := s.spawn(t, dir, r.flags["--env"])
	if err == nil && r.has("--focus") {
		s.focus(p)
	}
	return p, err
}
