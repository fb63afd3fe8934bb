//go:build unix

package standin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

func (s *server) agentList(request) any {
	isAgent := func(p *pane) bool { return p.kind != "" }
	return result{Type: "agent_list", Agents: describe(s.panes(), isAgent, s.agentInfo)}
}

func (s *server) agentGet(p *pane, _ request) any {
	return result{Type: "agent_info", Agent: s.agentInfo(p)}
}

func (s *server) agentFocus(p *pane, r request) any {
	s.focus(p)
	return s.agentGet(p, r)
}

func (s *server) agentRename(p *pane, r request) any {
	name := r.args[1]
	if name == "--clear" {
		name = ""
	} else if err := s.checkName(name); err != nil {
		return err
	}
	p.name = name
	return s.agentGet(p, r)
}

func (s *server) checkName(name string) *apiError {
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9_-]{0,31}$`).MatchString(name):
		return fail("invalid_agent_name", "invalid agent name %s", name)
	case first(s.panes(), func(p *pane) bool { return p.name == name }) != nil:
		return fail("agent_name_taken", "agent name %s is taken", name)
	}
	return nil
}

func (s *server) agentPrompt(p *pane, r request) any {
	switch {
	case !r.has("--wait") && len(r.flags) > 0:
		return usage("--until and --timeout need --wait")
	case r.args[1] == "":
		return fail("empty_agent_prompt", "the prompt is empty")
	case p.status == "blocked":
		return fail("agent_blocked", "agent %s is blocked", r.args[0])
	case p.launching || p.occupant() != p.kind:
		return fail("agent_not_ready", "agent %s is not ready", r.args[0])
	}
	p.send(p.pasted(r.args[1]))
	// Nothing is checked again: whatever has the screen by then gets the Enter.
	time.AfterFunc(delay(300*time.Millisecond), func() { p.send("\r") })
	if r.has("--wait") {
		before := p.changes
		if p.status != "working" && !s.await(5*time.Second, func() bool { return p.changes != before }) {
			return fail("agent_prompt_stalled", "agent %s did not react", r.args[0])
		}
		if err := s.awaitStatus(p, r); err != nil {
			return err
		}
	}
	return result{Type: "agent_prompted", Agent: s.agentInfo(p)}
}

func (s *server) agentSendKeys(p *pane, r request) any {
	keys, err := encodeKeys(r.args[1:])
	switch {
	case err != nil:
		return err
	case p.occupant() != p.kind:
		return fail("agent_not_ready", "agent %s is not in the foreground", r.args[0])
	}
	p.send(keys)
	return okResult
}

func (s *server) agentWait(p *pane, r request) any {
	if err := s.awaitStatus(p, r); err != nil {
		return err
	}
	return s.agentGet(p, r)
}

func (s *server) awaitStatus(p *pane, r request) *apiError {
	wanted := r.flags["--until"]
	if wanted == nil {
		wanted = []string{"idle", "done", "blocked"}
	}
	gone := func() bool { return p.closed || p.kind == "" }
	switch {
	case !s.await(r.timeout(time.Hour), func() bool { return gone() || slices.Contains(wanted, p.status) }):
		return fail("timeout", "timed out waiting for agent %s", r.args[0])
	case gone():
		return fail("agent_not_running", "agent %s is not running", r.args[0])
	}
	return nil
}

func (r request) timeout(otherwise time.Duration) time.Duration {
	if ms, err := strconv.Atoi(r.flag("--timeout")); err == nil {
		return time.Duration(ms) * time.Millisecond
	}
	return otherwise
}

func (s *server) agentExplain(p *pane, _ request) any {
	explanation := struct {
		Agent    string `json:"agent"`
		State    string `json:"state"`
		Blocker  bool   `json:"visible_blocker"`
		Working  bool   `json:"visible_working"`
		Fallback string `json:"fallback_reason,omitempty"`
	}{p.kind, p.status, p.status == "blocked", p.status == "working", ""}
	if !explanation.Blocker && !explanation.Working {
		explanation.State = "idle"
		explanation.Fallback = "default_known_agent_idle_fallback"
	}
	return Call{Stdout: jsonLine(explanation)}
}

func (s *server) agentStart(r request) any {
	m, known := manifests()[r.flag("--kind")]
	if !known {
		return usage("unknown agent kind: %s", r.flag("--kind"))
	}
	p := s.pane(r.flag("--pane"))
	timeout := r.timeout(30 * time.Second)
	switch err := s.checkName(r.args[0]); {
	case err != nil:
		return err
	case timeout <= 3*time.Second || timeout > 5*time.Minute:
		return fail("invalid_agent_timeout", "the timeout is out of range")
	case strings.ContainsFunc(strings.Join(r.rest, ""), unicode.IsControl):
		return fail("invalid_agent_argument", "an argument holds a control character")
	case p == nil:
		return fail("agent_pane_not_found", "pane %s not found", r.flag("--pane"))
	case !s.await(2*time.Second, func() bool { return p.kind == "" && p.foreground() == p.shell }):
		return fail("agent_pane_busy", "pane %s is busy", p.id)
	}
	line := m.executable
	for _, arg := range r.rest {
		line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	p.name = r.args[0]
	p.launching = true
	p.send(p.pasted(line) + "\r")
	if err := s.awaitLaunch(p, timeout); err != nil {
		return err
	}
	return result{Type: "agent_started", Agent: s.agentInfo(p), Argv: append([]string{m.executable}, r.rest...)}
}

func (s *server) awaitLaunch(p *pane, timeout time.Duration) *apiError {
	earliest := time.Now().Add(delay(3 * time.Second))
	inTime := s.await(timeout, func() bool {
		rests := p.status == "idle" || p.status == "done"
		return p.closed || p.status == "blocked" || (rests && time.Now().After(earliest))
	})
	p.launching = false
	switch {
	case !inTime || p.closed:
		p.name = ""
		return fail("timeout", "timed out waiting for the agent to start")
	case p.status == "blocked":
		return fail("agent_not_ready", "the agent is blocked during startup")
	}
	p.started = true
	return nil
}
