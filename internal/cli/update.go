package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) updateCommand() *cli.Command {
	return &cli.Command{
		Name: "update", ArgsUsage: "[SESSION…]",
		Usage: "fetch, and rebase sessions on the base or on their parents",
		Description: "It skips a worktree that is dirty or in use, leaves a session that conflicts as it was, " +
			"and never pushes. `git shepherd undo` takes it back.\n" +
			"It exits with 1 on a conflict or a failure, or if a named session is skipped.\n\n" +
			"Example: git shepherd update --all",
		Flags: []cli.Flag{
			allFlag(), &cli.BoolFlag{Name: "offline", Usage: "do not fetch first"}, baseFlag(), jsonFlag(),
		},
		Action: p.update,
	}
}

func (p *program) update(c *cli.Context) error {
	result, err := app.Update(c.Context, app.UpdateRequest{
		Caller:    p.asCaller(),
		Selection: app.Selection{Sessions: c.Args().Slice(), All: c.Bool("all")},
		Bases:     bases(c),
		Offline:   c.Bool("offline"),
	})
	if result == nil {
		return err
	}
	showErr := p.show(c, result, func() { p.printUpdate(result) })
	return answer(result.Succeeded, cmp.Or(showErr, err))
}

var updateStyles = map[string]display.Style{
	"updated":  display.Green,
	"skipped":  display.Yellow,
	"conflict": display.Red,
	"failed":   display.Red,
}

func (p *program) printUpdate(result *report.Update) {
	if len(result.Sessions) == 0 {
		p.hint("No session has a worktree.")
	}
	var rows [][]display.Cell
	for _, s := range result.Sessions {
		outcome := display.Cell{Text: s.Outcome, Style: updateStyles[s.Outcome]}
		rows = append(rows, []display.Cell{{Text: s.Label}, outcome, {Text: oneLine(s.Detail)}})
	}
	p.out.Table(rows).Print(rows...)
	for _, s := range result.Sessions {
		if s.Remedy != "" {
			p.hint("%s: %s", s.ID, s.Remedy)
		}
	}
	if result.Run != "" {
		p.hint("Take it back with `git shepherd undo %s`.", result.Run)
	}
}
