package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) landedCommand() *cli.Command {
	return &cli.Command{
		Name: "landed", ArgsUsage: "[BRANCH…]",
		Usage: "prove whether branches are in the base, even after a squash",
		Description: "It exits with 0 only if every named branch is landed, and always with --all. " +
			"The default is this branch.\n\n" +
			"Example: git shepherd landed fix-login",
		Flags:  []cli.Flag{allFlag(), basesFlag(), fetchFlag(), jsonFlag()},
		Action: p.landed,
	}
}

var verdictStyles = map[string]display.Style{
	report.VerdictLanded:       display.Green,
	report.VerdictChangedSince: display.Cyan,
	report.VerdictReverted:     display.Red,
	report.VerdictUnknown:      display.Yellow,
}

func (p *program) landed(c *cli.Context) error {
	checked, err := app.Landed(c.Context, app.LandedRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Branches:    c.Args().Slice(),
		All:         c.Bool("all"),
	})
	if err != nil {
		return err
	}
	err = p.show(c, checked, func() { p.printVerdicts(checked.Branches) })
	return answer(c.Bool("all") || checked.AllLanded(), err)
}

func (p *program) printVerdicts(branches []report.Verdict) {
	var rows [][]display.Cell
	var verdicts []string
	for _, branch := range branches {
		rows = append(rows, []display.Cell{
			{Text: branch.Branch},
			{Text: branch.Verdict, Style: verdictStyles[branch.Verdict]},
			{Text: branch.InWords},
		})
		verdicts = append(verdicts, branch.Verdict)
	}
	p.out.Table(rows).Print(rows...)
	if len(branches) > 1 {
		p.hint("%s.", strings.TrimPrefix(tally(verdicts), ": "))
	}
}
