package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// linesByState makes a line of each session and branch.
func linesByState(list *report.List) map[string][]line {
	lines := map[string][]line{}
	for _, session := range list.Sessions {
		row := session.Row
		row.Reason = strings.Join(append(progressNotes(session.Progress), row.Reason), "; ")
		lines[session.State] = append(lines[session.State], line{Row: row, size: session.Size})
	}
	for _, branch := range list.Branches {
		lines[branch.State] = append(lines[branch.State], line{Row: branch.Row})
	}
	return lines
}

// printByState shows what a sweep would make of everything.
func (p *program) printByState(c *cli.Context, list *report.List) {
	lines := linesByState(list)
	unadopted := group{title: "Worktrees with no lease, which only clean offers to remove", style: display.Bold}
	for _, tree := range list.Unadopted {
		name := cmp.Or(tree.Branch, "(detached)")
		unadopted.rows = append(unadopted.rows, row(name, "", sizeOf(tree.Size), tree.Path))
	}
	p.printGroups(c.Bool("full"),
		groupOf("Live", display.Green, lines[report.Live]),
		groupOf("In grace", display.Cyan, lines[report.Grace]),
		groupOf("Held", display.Yellow, lines[report.Held]),
		groupOf("Reapable", display.Red, lines[report.Reapable]),
		unadopted)

	freed := ""
	if c.Bool("size") {
		freed = " (" + display.Size(totalSize(lines[report.Reapable])) + ")"
	}
	p.out.Styled(display.Bold, "%d live, %d in grace, %d held, %d reapable%s. Base: %s.",
		len(lines[report.Live]), len(lines[report.Grace]), len(lines[report.Held]), len(lines[report.Reapable]),
		freed, list.Base)
	p.printMoreWithHistory(list.MoreWithHistory)
	p.out.Line("Next: git shepherd %s", nextCommand(c, list, lines))
}

func (p *program) printMoreWithHistory(count int) {
	if count > 0 {
		p.out.Line("--history would reap %d more: landed, but changed since.", count)
	}
}

func nextCommand(c *cli.Context, list *report.List, lines map[string][]line) string {
	held := lines[report.Held]
	curious := slices.IndexFunc(held, func(l line) bool { return !l.Untouchable })
	switch {
	case len(lines[report.Reapable]) > 0:
		return "reap" + samePlanFlags(c)
	case list.MoreWithHistory > 0:
		return "reap --history" + samePlanFlags(c)
	case len(list.Unadopted) > 0:
		return "adopt --all"
	case curious >= 0:
		return "why " + display.Quote(held[curious].Name)
	}
	return "start NAME"
}
