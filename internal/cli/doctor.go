package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "check git, the base, the hooks, the ledger and half-made sessions",
		Description: "It exits with 1 if a problem remains. " +
			"With --remote it checks what a sweep of that remote needs: " +
			"the source of requests, the plan and the right to write. It changes no branch there.\n\n" +
			"Example: git shepherd doctor --fix",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "fix", Usage: "mend what is safe to mend"}, remoteFlag(), jsonFlag()},
		Action: p.doctor,
	}
}

var findingStyles = map[report.FindingStatus]display.Style{
	report.FindingProblem: display.Red,
	report.FindingNote:    display.Yellow,
	report.FindingFixed:   display.Green,
}

func (p *program) examine(c *cli.Context) (*report.Doctor, error) {
	if !c.IsSet("remote") {
		return app.Doctor(c.Context, app.DoctorRequest{Caller: p.asCaller(), Fix: c.Bool("fix")})
	}
	if c.Bool("fix") {
		return nil, errors.New("--fix mends only this clone; leave it out, or --remote")
	}
	return app.DoctorRemote(c.Context, p.remoteRequest(c))
}

func (p *program) doctor(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	result, err := p.examine(c)
	if err != nil {
		return err
	}
	return answer(result.Healthy(), p.show(c, result, func() {
		for _, finding := range result.Findings {
			p.out.Styled(findingStyles[finding.Status], "%-8s %s: %s", finding.Status, finding.Check, finding.Detail)
			if finding.Remedy != "" {
				p.out.Line("%-8s to do: %s", "", finding.Remedy)
			}
		}
	}))
}
