package ui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// clean shows clean's offer, and asks. It then names each item, so that nothing else can go.
func (b *board) clean() tea.Cmd {
	args := append([]string{"clean"}, b.cleanFlags()...)
	return b.execute(slices.Concat(args, []string{"--dry-run", "--json"}), func(result printed) tea.Cmd {
		// The command's hints share the file with its document, which has a line of its own.
		var offer report.Reap
		var hints []string
		for line := range strings.Lines(result.text) {
			if json.Unmarshal([]byte(line), &offer) != nil {
				hints = append(hints, line)
			}
		}
		if !result.ok {
			return b.report(result)
		}
		if len(offer.Reaped) == 0 {
			return b.report(printed{text: strings.Join(hints, "") + "There is nothing to clean.", ok: true})
		}
		var text strings.Builder
		text.WriteString(strings.Join(hints, "") + "Clean removes these, which have landed or are empty:\n")
		args = append(args, "--yes", "--no-fetch", "--")
		for _, item := range offer.Reaped {
			name := cmp.Or(item.Branch, item.Session, item.Worktree)
			fmt.Fprintf(&text, "\n  %s  %s", safe(name), safe(item.Subject))
			args = append(args, item.Key)
		}
		return b.confirm(text.String(), fmt.Sprintf("Remove %s?", offer.Frees), args...)
	})
}

// cleanFlags returns those of the dashboard's flags that clean has too.
func (b *board) cleanFlags() []string {
	flags := b.baseFlags()
	for _, pattern := range b.Options.Protect {
		flags = append(flags, "--protect="+pattern)
	}
	return flags
}
