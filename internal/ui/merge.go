package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// showConflicts says what the chosen sessions conflict with, and in which files.
func (b *board) showConflicts() tea.Cmd {
	rows := b.sessionTargets()
	if len(rows) == 0 {
		return nil
	}
	return b.execute(slices.Concat([]string{"conflicts"}, b.baseFlags(), keysOf(rows)), b.report)
}

// merge asks first, since it moves the base and removes the sessions.
func (b *board) merge() tea.Cmd {
	rows := b.sessionTargets()
	if len(rows) == 0 {
		return nil
	}
	text := "Merge squashes each of these into the local base, if the check passes, and then removes it:\n"
	for _, r := range rows {
		text += "\n  " + safe(r.Label)
	}
	question := "Merge " + display.Count(len(rows), "session") + "?"
	return b.confirm(text, question, slices.Concat([]string{"merge"}, b.baseFlags(), keysOf(rows))...)
}

func (b *board) baseFlags() []string {
	var flags []string
	for _, base := range b.Options.Bases {
		flags = append(flags, "--base="+base)
	}
	return flags
}
