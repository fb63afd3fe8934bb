package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", ArgsUsage: "[RUN|NAME]",
		Usage: "bring back what a sweep or a discard removed, or take an update back",
		Description: "It restores branches, their config, leases, worktrees and files, and overwrites nothing. " +
			"The default is the latest run. With the name of a session or branch, it restores just that.\n\n" +
			"Example: git shepherd undo fix-login",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "only", Usage: "restore just `ITEM`, a session or branch"},
			remoteFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.undo,
	}
}

func (p *program) undo(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	undo, err := app.Undo(c.Context, app.UndoRequest{
		Caller: p.asCaller(),
		Run:    c.Args().First(),
		Only:   c.String("only"),
		Remote: c.String("remote"),
	})
	if err != nil {
		return err
	}
	err = p.show(c, undo, func() { p.printUndo(undo, c.Bool("full")) })
	return answer(len(undo.Failed) == 0, err)
}

func (p *program) printUndo(undo *report.Undo, full bool) {
	if undo.RolledBack {
		p.out.Line("The run %s was cut short before it removed anything. All of it is back in place.", undo.Run)
		return
	}
	restored := group{title: "Restored", style: display.Green}
	for _, item := range undo.Restored {
		where := cmp.Or(item.Worktree, "at "+report.Short(item.Tip))
		restored.rows = append(restored.rows, row(cmp.Or(item.Branch, item.Session), "", "", where))
	}
	failed := group{title: "Still in the trash", style: display.Red}
	for _, item := range undo.Failed {
		failed.rows = append(failed.rows, row(cmp.Or(item.Branch, item.Session), "", "", oneLine(item.Error)))
	}
	p.printGroups(full, restored)
	p.printGroups(true, failed)
	p.out.Styled(display.Bold, "Restored %d of %d from the run %s.",
		len(undo.Restored), len(undo.Restored)+len(undo.Failed), undo.Run)
	for _, advice := range undo.Advice {
		p.out.Line("%s", advice)
	}
	p.warn(undo.Warnings)
	if len(undo.Restored) > 0 && !undo.TookUpdateBack {
		p.hint("Sweeps leave each one alone until it moves, or `git shepherd reap` names it.")
	}
}
