package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
)

func (p *program) landedCommand() *cli.Command {
	return &cli.Command{
		Name: "landed", ArgsUsage: "[BRANCH…]",
		Usage: "prove whether branches are in the base, even after a squash",
		Description: "It exits with 0 only if every named branch is landed, and always with --all. The default is this branch.\n\n" +
			"Example: git shepherd landed fix-login",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "take all of them"}, baseFlag(), fetchFlag(), jsonFlag()},
		Action: p.landed,
	}
}

var verdictStyles = map[landed.Verdict]display.Style{landed.Landed: display.Green, landed.ChangedSince: display.Cyan, landed.Reverted: display.Red, landed.Unknown: display.Yellow}

func (p *program) landed(c *cli.Context) error {
	if c.Bool("all") && c.Args().Present() {
		return errors.New("--all takes every branch, so it cannot have names; pass one or the other")
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	p.progress.Set("checking branches")
	judged, err := m.Landed(c.Context, c.String("base"), c.Bool("all"), c.Args().Slice()...)
	if err != nil {
		return err
	}
	yes := c.Bool("all") || !slices.ContainsFunc(judged, func(j session.Judged) bool { return j.Verdict != landed.Landed })
	return answer(yes, p.show(c, report.NewLanded(judged), func() {
		var rows [][]display.Cell
		var verdicts []string
		for _, j := range judged {
			words := proofInWords(j.Result, j.Base.Name())
			if j.Empty {
				words = emptyInWords
			}
			rows = append(rows, []display.Cell{{Text: j.Branch}, {Text: j.Verdict.String(), Style: verdictStyles[j.Verdict]}, {Text: words}})
			verdicts = append(verdicts, j.Verdict.String())
		}
		p.out.Table(rows).Print(rows...)
		if len(judged) > 1 {
			p.hint("%s.", strings.TrimPrefix(tally(verdicts), ": "))
		}
	}))
}
