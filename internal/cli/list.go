package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Category: groupCleanup,
		Usage:       "show every session and branch, and what a sweep would make of it",
		Description: "It changes nothing.\n\nExample: git shepherd list --history --size",
		Flags:       planFlags(&cli.BoolFlag{Name: "size", Usage: "add each worktree's disk use"}),
		Action:      a.list,
	}
}

func (a *app) list(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := a.open(c)
	if err != nil {
		return err
	}
	plan, err := m.Sweeper.Plan(c.Context)
	if err != nil {
		return err
	}
	var sizes map[string]int64
	if c.Bool("size") {
		a.progress.Set("measuring worktrees")
		sizes = session.DiskUse(c.Context, plan)
	}
	return a.show(c, report.NewList(plan, sizes), func() { a.printPlan(c, plan, sizes) })
}

func inState(entries []sweep.Entry, state sweep.State) []sweep.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool { return e.State != state })
}

func (a *app) printPlan(c *cli.Context, plan sweep.Plan, sizes map[string]int64) {
	live, grace := inState(plan.Entries, sweep.Live), inState(plan.Entries, sweep.Grace)
	held, reapable := inState(plan.Entries, sweep.Held), inState(plan.Entries, sweep.Reapable)
	unadopted := group{title: "Worktrees with no lease, which no sweep touches", style: display.Bold}
	for _, tree := range plan.Unadopted {
		name := tree.Branch
		if name == "" {
			name = "(detached)"
		}
		unadopted.rows = append(unadopted.rows, row(name, "", sizeOf(sizes, tree.Path), tree.Path))
	}
	a.printGroups(c.Bool("full"),
		entryGroup("Live", display.Green, live, sizes), entryGroup("In grace", display.Cyan, grace, sizes),
		entryGroup("Held", display.Yellow, held, sizes), entryGroup("Reapable", display.Red, reapable, sizes), unadopted)

	freed := ""
	if sizes != nil {
		var bytes int64
		for _, e := range reapable {
			bytes += sizes[e.Worktree]
		}
		freed = " (" + display.Size(bytes) + ")"
	}
	a.out.Styled(display.Bold, "%d live, %d in grace, %d held, %d reapable%s. Base: %s.", len(live), len(grace), len(held), len(reapable), freed, plan.Base)
	if plan.MoreWithHistory > 0 {
		a.out.Line("--history would reap %d more: landed, but changed since.", plan.MoreWithHistory)
	}
	a.out.Line("Next: git shepherd %s", nextCommand(c, plan, len(reapable)))
}

func nextCommand(c *cli.Context, plan sweep.Plan, reapable int) string {
	curious := slices.IndexFunc(plan.Entries, func(e sweep.Entry) bool {
		return e.State == sweep.Held && !e.Has(sweep.CodeProtected) && !e.Has(sweep.CodeOtherClone)
	})
	switch {
	case reapable > 0:
		return "reap" + samePlanFlags(c)
	case plan.MoreWithHistory > 0:
		return "reap --history" + samePlanFlags(c)
	case len(plan.Unadopted) > 0:
		return "adopt --all"
	case curious >= 0:
		return "why " + display.Quote(plan.Entries[curious].Name())
	}
	return "start NAME"
}

// samePlanFlags repeats the flags that shaped the plan, so that the next command acts on the same one.
func samePlanFlags(c *cli.Context) string {
	var words strings.Builder
	for _, name := range []string{"history", "include-pushed", "include-unpushed"} {
		if c.Bool(name) {
			words.WriteString(" --" + name)
		} else if c.IsSet(name) {
			words.WriteString(" --" + name + "=false")
		}
	}
	for _, name := range []string{"base", "grace", "remote"} {
		if c.IsSet(name) {
			fmt.Fprintf(&words, " --%s %s", name, display.Quote(c.String(name)))
		}
	}
	for _, pattern := range c.StringSlice("protect") {
		words.WriteString(" --protect " + display.Quote(pattern))
	}
	return words.String()
}
