//go:build unix

package standin

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// manifest is herdr's main rules for one kind of agent. Like herdr's, they miss
// some dialogs, and see nothing wrong with half-typed text.
type manifest struct {
	executable       string
	blocked, working *regexp.Regexp
}

// manifests match the title, a newline and the screen. They are compiled only
// in the server, to keep the command line quick.
var manifests = sync.OnceValue(func() map[string]manifest {
	rules := func(executable, blocked, working string) manifest {
		return manifest{
			executable: executable,
			blocked:    regexp.MustCompile("(?im)" + blocked),
			working:    regexp.MustCompile("(?im)" + working),
		}
	}
	return map[string]manifest{
		"claude": rules("claude", `Do you want to proceed\?|enter to (confirm|select) · esc to cancel`,
			`\A[◐◑◒◓⠀-⣿]|^ *[⏵⏸].*(esc to interrupt|\d+ shell)|^[*·✢✶✻✽] .*…`),
		"codex": rules("codex", `\A.*Action Required|Press enter to confirm or esc to cancel|enter to submit answer`,
			`\A[⠀-⣿]|^• Working \(.*esc to interrupt\)`),
		"gemini":   rules("gemini", `│ Apply this change|│ Allow execution`, `esc to cancel`),
		"cursor":   rules("cursor-agent", `Write to this file\?`, `ctrl\+c to stop`),
		"opencode": rules("opencode", `△ Permission required`, `esc to interrupt`),
	}
})

// occupant is the kind of agent in the foreground now, if any.
func (t *terminal) occupant() string {
	group := t.foreground()
	if group == t.shell {
		return ""
	}
	argv := argvOf(group)
	for kind, m := range manifests() {
		for _, arg := range argv[:min(2, len(argv))] { // the second, for a script
			if filepath.Base(arg) == m.executable {
				return kind
			}
		}
	}
	return ""
}

func (s *server) detect(p *pane) {
	kind := p.occupant()
	title, revision := p.state()
	if kind == p.kind && revision == p.seen {
		return
	}
	if kind == "" && p.kind != "" {
		p.name = ""
		p.launching = false
		p.started = false
	}
	p.kind = kind
	p.seen = revision
	status := "unknown"
	if kind != "" {
		status = classify(manifests()[kind], title+"\n"+p.read(0, false))
	}
	if status == "idle" && (p.status == "done" || (p.status == "working" && !s.inView(p.tab))) {
		status = "done"
	}
	if status != p.status {
		p.status = status
		p.changes++
	}
}

func classify(m manifest, screen string) string {
	switch {
	case m.blocked.MatchString(screen):
		return "blocked"
	case m.working.MatchString(screen):
		return "working"
	}
	return "idle"
}

// encodeKeys returns the bytes of named keys, or the first name that is none.
func encodeKeys(names []string) (string, *apiError) {
	named := map[string]string{
		"enter": "\r", "return": "\r", "esc": "\x1b", "escape": "\x1b", "tab": "\t", "backspace": "\x7f",
		"bs": "\x7f", "space": " ", "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D",
		"minus": "-", "c-c": "\x03",
	}
	var keys string
	for _, name := range names {
		lower := strings.ToLower(name)
		letter, control := strings.CutPrefix(lower, "ctrl+")
		switch {
		case named[lower] != "":
			keys += named[lower]
		case control && len(letter) == 1:
			keys += string(rune(letter[0] & 0x1f))
		case len([]rune(name)) == 1:
			keys += name
		default:
			return "", fail("invalid_key", "unknown key %s", name)
		}
	}
	return keys, nil
}
