package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) trashCommand() *cli.Command {
	return &cli.Command{
		Name:        "trash",
		Usage:       "list what can still be undone",
		Description: "Example: git shepherd trash",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "forget", Usage: "delete `RUN` from the trash now, for good"},
			remoteFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.trash,
	}
}

func (p *program) trash(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	trash, err := app.Trash(c.Context, app.TrashRequest{
		Caller: p.asCaller(),
		Remote: c.String("remote"),
		Forget: c.String("forget"),
	})
	if err != nil {
		return err
	}
	return p.show(c, trash, func() { p.printTrash(c, trash) })
}

func (p *program) printTrash(c *cli.Context, trash *report.Trash) {
	if len(trash.Runs) == 0 {
		p.out.Line("The trash is empty.")
		return
	}
	var groups []group
	for _, run := range trash.Runs {
		groups = append(groups, runGroup(run))
	}
	p.printGroups(c.Bool("full"), groups...)
	p.out.Line("Undo: %s [--only NAME]", report.UndoCommand("RUN", c.String("remote")))
}

func runGroup(run report.TrashRun) group {
	expires, _, _ := strings.Cut(run.Expires, "T")
	g := group{title: fmt.Sprintf("%s: %s, kept until %s", run.Run, run.Action, expires), style: display.Bold}
	if run.Error != "" {
		g.title = run.Run
		g.rows = append(g.rows, row("", "", "", run.Error))
	}
	for _, item := range run.Items {
		note := report.Short(item.Tip)
		if item.Unproved {
			note += ", kept until it has landed"
		}
		g.rows = append(g.rows, row(cmp.Or(item.Branch, item.Session), "", "", note))
	}
	return g
}
