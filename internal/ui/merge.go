package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// showConflicts says what the chosen sessions conflict with, and in which files.
func (b *board) showConflicts() tea.Cmd {
	rows := b.sessionTargets()
	if len(rows) == 0 {
		return nil
	}
	return b.execute(slices.Concat([]string{"conflicts"}, b.baseFlags(), keysOf(rows)), b.report)
}

func (b *board) baseFlags() []string {
	var flags []string
	for _, base := range b.Options.Bases {
		flags = append(flags, "--base="+base)
	}
	return flags
}
