package cli

import (
	"errors"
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
		Usage: "show every session and branch, with what needs you first",
		Description: "It groups the work: needs you, working, in review, merged and stale. With --states, or a flag\n" +
			"that shapes a sweep, it shows what a sweep would make of each instead.\n\n" +
			"It changes nothing; with --fetch it also looks for pull requests, and records them.\n\n" +
			"Example: git shepherd list --size",
		Flags: planFlags(remoteFlags(
			&cli.BoolFlag{Name: "size", Usage: "add each worktree's disk use"},
			&cli.BoolFlag{Name: "states", Usage: "group by the sweep's states: live, grace, held and reapable"},
			everywhereFlag(),
		)...),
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

// progressNotes starts a session's line with its agent and its pull request.
func progressNotes(progress report.Progress) []string {
	var notes []string
	if agent := progress.Agent; agent != nil {
		notes = append(notes, strings.TrimSpace(agent.Kind+" "+agent.Status))
	}
	if progress.PR != 0 {
		notes = append(notes, progress.RequestInWords())
	}
	return notes
}

// printList groups by the sweep's states if a flag asks about a sweep, and otherwise by the stage of the work.
func (p *program) printList(c *cli.Context, list *report.List) {
	sweepFlags := []string{"grace", "history", "include-pushed", "include-unpushed", "protect"}
	if c.Bool("states") || slices.ContainsFunc(sweepFlags, c.IsSet) {
		p.printByState(c, list)
		return
	}
	p.printByStage(list, c.Bool("full"))
}
