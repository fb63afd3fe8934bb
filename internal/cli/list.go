package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) listCommand() *cli.Command {
	return &cli.Command{
		Name:  "list",
		Usage: "show every session and branch, and what a sweep would make of it",
		Description: "It changes nothing; with --fetch it also looks for pull requests, and records them.\n\n" +
			"Example: git shepherd list --history --size",
		Flags: planFlags(remoteFlags(
			&cli.BoolFlag{Name: "size", Usage: "add each worktree's disk use"}, everywhereFlag())...),
		Action: p.list,
	}
}

func (p *program) list(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	if actsOnRemote(c) {
		return p.listRemote(c)
	}
	request := app.ListRequest{Caller: p.asCaller(), PlanOptions: planOptions(c), Sizes: c.Bool("size")}
	if c.Bool("everywhere") {
		return p.listEverywhere(c, request)
	}
	list, err := app.List(c.Context, request)
	if err != nil {
		return err
	}
	return p.show(c, list, func() { p.printList(c, list) })
}

func (p *program) listEverywhere(c *cli.Context, request app.ListRequest) error {
	everywhere, leftOut := app.ListEverywhere(c.Context, request)
	if everywhere == nil {
		return leftOut
	}
	err := p.show(c, everywhere, func() {
		for _, repository := range everywhere.Repositories {
			p.out.Styled(display.Bold, "In %s:", repository.Repository)
			p.printList(c, &repository.List)
			p.out.Line("")
		}
		if len(everywhere.Repositories) == 0 {
			p.out.Line("No repository has a pane of ours.")
		}
	})
	return errors.Join(leftOut, err)
}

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

// progressNotes starts a session's line with its agent and its pull request.
func progressNotes(progress report.Progress) []string {
	var notes []string
	if agent := progress.Agent; agent != nil {
		notes = append(notes, strings.TrimSpace(agent.Kind+" "+agent.Status))
	}
	if progress.PR != 0 {
		notes = append(notes, fmt.Sprintf("#%d %s", progress.PR, progress.PRState))
	}
	return notes
}

func (p *program) printList(c *cli.Context, list *report.List) {
	lines := linesByState(list)
	unadopted := group{title: "Worktrees with no lease, which no sweep touches", style: display.Bold}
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
