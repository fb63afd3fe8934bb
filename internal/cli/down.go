package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) downCommand() *cli.Command {
	return &cli.Command{
		Name:  "down",
		Usage: "ask every free agent to exit, and stop the watch and herdr's session",
		Description: "It reads each screen before it types, and answers no question. " +
			"Sessions are kept, for `git shepherd up`.\n" +
			"It exits with 1 if an agent is left running.\n\nExample: git shepherd down --wait",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "wait", Usage: "wait for working agents to finish their turns"},
			&cli.BoolFlag{Name: "abandon", Usage: "close the pane of an agent that cannot be asked to exit"},
			dryRunFlag(), jsonFlag(),
		},
		Action: p.showingSteps(func(c *cli.Context) (*report.Steps, error) {
			return app.Down(c.Context, app.DownRequest{
				Caller:  p.asCaller(),
				Wait:    c.Bool("wait"),
				Abandon: c.Bool("abandon"),
				DryRun:  c.Bool("dry-run"),
			})
		}),
	}
}

func (p *program) upCommand() *cli.Command {
	return &cli.Command{
		Name:        "up",
		Usage:       "start herdr's session, and resume the agents that down stopped",
		Description: "The session is shepherd.herdrSession, else the current one.\n\nExample: git shepherd up",
		Flags:       []cli.Flag{jsonFlag()},
		Action: p.showingSteps(func(c *cli.Context) (*report.Steps, error) {
			return app.Up(c.Context, p.asCaller())
		}),
	}
}

// showingSteps makes the action of down or up. Steps that were done are shown even with an error.
func (p *program) showingSteps(run func(*cli.Context) (*report.Steps, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 0); err != nil {
			return err
		}
		steps, err := run(c)
		if steps == nil {
			return err
		}
		shown := p.show(c, steps, func() {
			for _, step := range steps.Steps {
				p.printStep(step)
			}
		})
		return answer(!steps.Unfinished, errors.Join(err, shown))
	}
}

func (p *program) printStep(step report.Step) {
	text := step.Text
	if step.Subject != "" {
		text = step.Subject + ": " + text
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.out.Line("%s", line)
	}
}
