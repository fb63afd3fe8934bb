package fakeagent

import (
	"fmt"
	"strings"

	"golang.org/x/term"
)

// look is what tells one agent's screen from another's.
type look struct {
	marker, emptyBox        string
	workingTitle, idleTitle string
	workingLine, limit      string
}

// looks holds the kinds that have an input box.
var looks = map[string]look{
	"claude": {
		marker:       "❯\u00a0",
		emptyBox:     "\x1b[7m \x1b[0m",
		workingTitle: "◐ Task",
		idleTitle:    "✳ Task",
		workingLine:  "✻ Thinking…",
		limit:        "∷ API Error: Request rejected (429)",
	},
	"codex": {
		marker:       "› ",
		emptyBox:     "\x1b[2mAsk me\x1b[0m",
		workingTitle: "⠋ task",
		idleTitle:    "task",
		workingLine:  "• Working (1s • esc to interrupt)",
		limit:        "■ You’ve hit your usage limit.",
	},
}

const (
	trustDialog      = " Trust this folder?\n› 1. Yes\n enter to confirm · esc to cancel"
	permissionDialog = " Do you want to proceed?\n› 1. Yes\n  2. No\n Press enter to confirm or esc to cancel"
	rewindDialog     = " Rewind\n› 1. (current)\n enter to continue · esc to cancel"
	exitDialog       = "  Background work is running\n  The following will stop when you exit:\n" +
		"  ❯ 1. Exit and stop tasks\n  enter to confirm · esc to cancel"
)

func (a *agent) draw() string {
	look, boxed := looks[a.kind]
	lines := append([]string{}, a.history[max(0, len(a.history)-8):]...)
	title := look.idleTitle
	switch {
	case a.dialog != "":
		lines = append(lines, a.dialog)
	case !boxed && a.turn != "":
		lines = append(lines, "Thinking (esc to cancel, esc to interrupt, ctrl+c to stop)")
	case !boxed:
		lines = append(lines, "> "+a.box)
	case a.turn != "" && !a.streams():
		title = look.workingTitle
		lines = append(lines, look.workingLine, a.drawBox(look))
	default:
		lines = append(lines, a.drawBox(look))
	}
	return "\x1b]0;" + title + "\a\x1b[H" + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\x1b[K\r\n") + "\x1b[J"
}

func (a *agent) streams() bool { return strings.Contains(a.turn, "[stream]") }

func (a *agent) drawBox(look look) string {
	inside := strings.ReplaceAll(a.box, "\n", "\n  ")
	switch {
	case a.box == "":
		inside = look.emptyBox
	case len(a.box) > 60:
		inside = fmt.Sprintf("[Pasted text, %d bytes]", len(a.box))
	}
	footer := "  ⏸ manual mode on"
	if a.has("background") {
		footer += " · 1 shell"
	}
	if a.streams() {
		footer = "  esc to interrupt"
	}
	// A rule that wrapped would read as two. A pane that herdr has restored is narrower than a new one.
	width, _, _ := term.GetSize(0)
	rule := strings.Repeat("─", max(width-1, 8))
	return strings.Join([]string{rule, look.marker + inside, rule, footer}, "\n")
}
