package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) trashCommand() *cli.Command {
	return &cli.Command{
		Name:        "trash",
		Usage:       "list what can still be undone",
		Description: "Example: git shepherd trash",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "forget", Usage: "delete `RUN` from the trash now, for good"}, remoteFlag(), fullFlag(), jsonFlag()},
		Action:      p.trash,
	}
}

func (p *program) trash(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	switch remote, run := c.String("remote"), c.String("forget"); {
	case remote != "" && run != "":
		err = errors.New("--forget is for this clone's trash; a remote's expires by itself, at its next sweep after shepherd.keep")
	case remote != "":
		err = m.Ledger.Fetch(c.Context, remote)
	case run != "":
		if err = m.Sweeper.Forget(c.Context, run); err == nil {
			p.hint("Forgot the run %s.", run)
		}
	}
	if err != nil {
		return err
	}
	runs, err := m.Ledger.Runs(c.Context, c.String("remote"))
	if err != nil {
		return err
	}
	trash := report.NewTrash(runs, m.Sweeper.Policy.Keep)
	return p.show(c, trash, func() { p.printTrash(c, trash) })
}

func (p *program) printTrash(c *cli.Context, trash report.Trash) {
	if len(trash.Runs) == 0 {
		p.out.Line("The trash is empty.")
		return
	}
	var groups []group
	for _, run := range trash.Runs {
		expires, _, _ := strings.Cut(run.Expires, "T")
		g := group{title: fmt.Sprintf("%s: %s, kept until %s", run.Run, run.Action, expires), style: display.Bold}
		if run.Error != "" {
			g.title, g.rows = run.Run, [][]display.Cell{row("", "", "", run.Error)}
		}
		for _, item := range run.Items {
			note := git.Short(item.Tip)
			if item.Unproved {
				note += ", kept until it has landed"
			}
			g.rows = append(g.rows, row(cmp.Or(item.Branch, item.Session), "", "", note))
		}
		groups = append(groups, g)
	}
	p.printGroups(c.Bool("full"), groups...)
	p.out.Line("Undo: %s [--only NAME]", report.UndoCommand("RUN", c.String("remote")))
}
