package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/doctor"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check git, the base, the hooks, the ledger and half-made sessions",
		Description: "It exits with 1 if a problem remains.\n\nExample: git shepherd doctor --fix",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "fix", Usage: "mend what is safe to mend"}, jsonFlag()},
		Action:      p.doctor,
	}
}

type doctorReport struct {
	Schema   string           `json:"schema"`
	Findings []doctor.Finding `json:"findings"`
}

func (p *program) doctor(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	findings, err := doctor.Examine(c.Context, m, c.Bool("fix"))
	if err != nil {
		return err
	}
	healthy := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Problem })
	return answer(healthy, p.show(c, doctorReport{"git-shepherd.doctor.v1", findings}, func() {
		styles := map[doctor.Status]display.Style{doctor.Problem: display.Red, doctor.Note: display.Yellow, doctor.Fixed: display.Green}
		for _, f := range findings {
			p.out.Styled(styles[f.Status], "%-8s %s: %s", f.Status, f.Check, f.Detail)
			if f.Remedy != "" {
				p.out.Line("%-8s to do: %s", "", f.Remedy)
			}
		}
	}))
}
