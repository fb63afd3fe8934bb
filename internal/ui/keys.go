package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// binding is a key of the table.
type binding struct {
	key, help string
	do        func() tea.Cmd
}

func (b *board) bindings() []binding {
	set := func(change func()) func() tea.Cmd {
		return func() tea.Cmd {
			change()
			return nil
		}
	}
	onSessions := func(command string) func() tea.Cmd {
		return func() tea.Cmd { return b.runOn(command, b.sessionTargets()) }
	}
	return []binding{
		{key: "enter", help: "leave, and go to the worktree", do: b.goThere},
		{key: "/", help: "filter", do: b.askFilter},
		{key: "space", help: "select, to act on several", do: set(b.toggle)},
		{key: "*", help: "select all that are shown", do: set(b.selectShown)},
		{key: "esc", help: "clear selection, then filter", do: set(b.backOut)},
		{key: "tab", help: "next pane: why, diff, screen", do: set(b.pane.nextTab)},
		{key: "z", help: "give the pane the whole screen", do: set(func() { b.pane.zoomed = !b.pane.zoomed })},
		{key: "J", help: "scroll the pane down", do: set(func() { b.pane.scroll += b.layout().pane.height / 2 })},
		{key: "K", help: "scroll the pane up", do: set(func() { b.pane.scroll -= b.layout().pane.height / 2 })},
		{key: "]", help: "next file of the diff", do: set(b.pane.nextFile)},
		{key: "[", help: "previous file of the diff", do: set(b.pane.previousFile)},
		{key: "?", help: "these keys", do: set(func() { b.notice = &notice{text: b.help()} })},
		{key: "q", help: "quit", do: b.quit},
		{key: "n", help: "start a session", do: b.start},
		{key: "N", help: "start a session with an agent", do: b.startAgent},
		{key: "a", help: "attach: show its pane in herdr", do: func() tea.Cmd { return b.onAgent("attach") }},
		{key: "m", help: "send the agent a message", do: b.reply},
		{key: "H", help: "halt the agent's turn", do: func() tea.Cmd { return b.runOn("halt", b.agentTargets()) }},
		{key: "c", help: "resume an agent that has ended", do: func() tea.Cmd { return b.onAgent("resume") }},
		{key: "x", help: "show its conflicts", do: b.showConflicts},
		{key: "M", help: "merge, after asking", do: b.merge},
		{key: "U", help: "update: fetch and rebase", do: onSessions("update")},
		{key: "e", help: "release: the work has ended", do: onSessions("release")},
		{key: "r", help: "reap, after showing the plan", do: func() tea.Cmd { return b.reap(b.targets(), "") }},
		{key: "R", help: "reap all that is reapable", do: func() tea.Cmd { return b.reap(reapable(b.shown), "") }},
		{key: "C", help: "clean: all that has landed", do: b.clean},
		{key: "D", help: "discard, after asking", do: b.discard},
		{key: "u", help: "undo the last reap or discard", do: b.undo},
	}
}

func (b *board) help() string {
	lines := []string{"↑ ↓    move; also j k g G PgUp PgDn"}
	for _, key := range b.bindings() {
		lines = append(lines, fmt.Sprintf("%-6s %s", key.key, key.help))
	}
	if b.width >= 78 {
		half := (len(lines) + 1) / 2
		for i, right := range lines[half:] {
			lines[i] = fit(lines[i], 40) + right
		}
		lines = lines[:half]
	}
	return strings.Join(lines, "\n") + "\n\n" +
		"!      needs a person\n" +
		"↑2 ↓5  commits ahead of the base, and behind it\n±      files that are changed or untracked"
}

// reactionTime is how long a key may still be meant for what the screen showed before.
const reactionTime = 600 * time.Millisecond

func (b *board) press(msg tea.KeyPressMsg) tea.Cmd {
	key := msg.String()
	step := cmp.Or(map[string]string{"j": "down", "k": "up", "g": "home", "G": "end"}[key], key)
	justSlid := time.Since(b.slid) < reactionTime
	b.status = ""
	b.steered = true
	b.slid = time.Time{}
	if b.prompt == nil && b.notice == nil {
		b.dropped = ""
	}
	switch n := b.notice; {
	case key == "ctrl+c":
		return tea.Quit
	case b.prompt != nil:
		return b.answer(msg, key)
	case n != nil && n.scroll.move(step, n.length, b.height-3):
		return nil
	case n != nil:
		b.notice = nil
		if key == "y" && n.agreed != nil {
			return n.agreed()
		}
		return nil
	case b.cursor.move(step, len(b.shown), max(b.layout().table.height-1, 1)):
		return nil
	case justSlid && slices.Contains([]string{"a", "c", "H", "U", "e"}, key): // the rest name their row first
		b.dropped = "Another row has just moved under the cursor, so nothing was done."
		return nil
	}
	bindings := b.bindings()
	if i := slices.IndexFunc(bindings, func(bound binding) bool { return bound.key == key }); i >= 0 {
		return bindings[i].do()
	}
	return nil
}

// prompt asks for a line of text in the footer.
type prompt struct {
	label string
	input *input
	// done is called at Enter. It is nil for the filter, which applies as it is typed.
	done func(text string) tea.Cmd
}

func (b *board) ask(label string, done func(string) tea.Cmd) tea.Cmd {
	b.prompt = &prompt{label: label, input: &input{}, done: done}
	return nil
}

func (b *board) askFilter() tea.Cmd {
	b.prompt = &prompt{label: "/", input: &b.filter}
	return nil
}

func (b *board) answer(msg tea.Msg, key string) tea.Cmd {
	p := b.prompt
	switch key {
	case "enter":
		b.prompt = nil
		if p.done != nil {
			return p.done(p.input.text)
		}
	case "esc":
		b.prompt = nil
		p.input.text = ""
	default:
		p.input.edit(msg)
	}
	if p.done == nil {
		b.arrange()
	}
	return nil
}

func (b *board) toggle() {
	r := b.current()
	if r == nil {
		return
	}
	if b.selected[r.Key] {
		delete(b.selected, r.Key)
	} else {
		b.selected[r.Key] = true
	}
	b.cursor.move("down", len(b.shown), 0)
}

func (b *board) selectShown() {
	for _, r := range b.shown {
		b.selected[r.Key] = true
	}
}

func (b *board) backOut() {
	switch {
	case b.pane.zoomed:
		b.pane.zoomed = false
	case len(b.selected) > 0:
		clear(b.selected)
	default:
		b.filter.text = ""
		b.arrange()
	}
}

func (b *board) quit() tea.Cmd {
	if b.running != "" {
		b.notice = &notice{
			text: "`" + b.running + "` is still running. Wait for it, or press ctrl+c to leave it to finish alone.",
		}
		return nil
	}
	return tea.Quit
}

func (b *board) goThere() tea.Cmd {
	r := b.current()
	if r == nil {
		return nil
	}
	snapshot := b.snapshot
	return func() tea.Msg {
		place, err := snapshot.Path(b.ctx, r.Key)
		return arrival(func() tea.Cmd {
			if err != nil {
				b.notice = &notice{text: err.Error()}
				return nil
			}
			if b.running == "" {
				b.destination = place
			}
			return b.quit()
		})
	}
}
