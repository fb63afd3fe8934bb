package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session/update"
)

func (p *program) updateCommand() *cli.Command {
	return &cli.Command{
		Name: "update", ArgsUsage: "[SESSION…]",
		Usage: "fetch, and rebase sessions on the base or on their parents",
		Description: "It skips a dirty worktree and a working agent, takes back a rebase that conflicts, and never pushes.\n" +
			"It exits with 1 on a conflict or a failure, or if a named session is skipped.\n\nExample: git shepherd update --all",
		Flags:  []cli.Flag{allFlag(), &cli.BoolFlag{Name: "offline", Usage: "do not fetch first"}, baseFlag(), jsonFlag()},
		Action: p.update,
	}
}

func (p *program) update(c *cli.Context) error {
	m, err := p.open(c)
	if err != nil {
		return err
	}
	entries, err := m.Select(c.Context, c.Bool("all"), c.Args().Slice()...)
	if err != nil {
		return err
	}
	results, err := update.Run(c.Context, m, entries, update.Options{Offline: c.Bool("offline")})
	if len(results) == 0 && err != nil {
		return err
	}
	allDone := true
	styles := map[update.Outcome]display.Style{update.Updated: display.Green, update.Skipped: display.Yellow, update.Conflict: display.Red, update.Failed: display.Red}
	var rows [][]display.Cell
	for _, r := range results {
		allDone = allDone && (r.Outcome == update.Updated || r.Outcome == update.Current || r.Outcome == update.Skipped && c.Bool("all"))
		rows = append(rows, []display.Cell{{Text: label(r.Entry)}, {Text: string(r.Outcome), Style: styles[r.Outcome]}, {Text: r.Detail}})
	}
	if showErr := p.show(c, report.NewUpdate(results), func() { p.printUpdate(results, rows) }); showErr != nil {
		return showErr
	}
	return answer(allDone, err)
}

func (p *program) printUpdate(results []update.Result, rows [][]display.Cell) {
	if len(rows) == 0 {
		p.hint("No session has a worktree.")
	}
	p.out.Table(rows).Print(rows...)
	for _, r := range results {
		if r.Remedy != "" {
			p.hint("%s: %s", r.Name(), r.Remedy)
		}
	}
}
