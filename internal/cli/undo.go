package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", ArgsUsage: "[RUN]",
		Usage: "bring back what a reap or a discard removed",
		Description: "It restores branches, their config, leases, worktrees and files, and overwrites nothing. The default is the latest run.\n\n" +
			"Example: git shepherd undo --only fix-login",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "only", Usage: "restore just `ITEM`, a session or branch"}, remoteFlag(), fullFlag(), jsonFlag()},
		Action: p.undo,
	}
}

func (p *program) undo(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	var result sweep.Restoration
	if remote := c.String("remote"); remote != "" {
		result, err = m.Sweeper.UndoRemote(c.Context, remote, c.Args().First(), c.String("only"))
	} else {
		result, err = m.Sweeper.Undo(c.Context, c.Args().First(), c.String("only"))
	}
	if err != nil {
		return err
	}
	undo := report.NewUndo(result)
	return answer(len(undo.Failed) == 0, p.show(c, undo, func() { p.printUndo(undo, c.Bool("full")) }))
}

func (p *program) printUndo(undo report.Undo, full bool) {
	if undo.RolledBack {
		p.out.Line("The run %s was cut short before it removed anything. All of it is back in place.", undo.Run)
		return
	}
	restored, failed := group{title: "Restored", style: display.Green}, group{title: "Still in the trash", style: display.Red}
	for _, item := range undo.Restored {
		restored.rows = append(restored.rows, row(cmp.Or(item.Branch, item.Session), "", "", cmp.Or(item.Worktree, "at "+git.Short(item.Tip))))
	}
	for _, item := range undo.Failed {
		failed.rows = append(failed.rows, row(cmp.Or(item.Branch, item.Session), "", "", strings.ReplaceAll(item.Error, "\n", "; ")))
	}
	p.printGroups(full, restored)
	p.printGroups(true, failed)
	p.out.Styled(display.Bold, "Restored %d of %d from the run %s.", len(undo.Restored), len(undo.Restored)+len(undo.Failed), undo.Run)
	p.relay(undo.Warnings, nil)
	if len(undo.Restored) > 0 {
		p.hint("Sweeps leave each one alone until it moves, or `git shepherd reap` names it.")
	}
}
