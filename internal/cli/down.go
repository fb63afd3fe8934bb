package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/watch"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) downCommand() *cli.Command {
	return &cli.Command{
		Name:  "down",
		Usage: "ask every free agent to exit, and stop the watch and herdr's session",
		Description: "It reads each screen before it types, and answers no question. Sessions are kept, for `git shepherd up`.\n" +
			"It exits with 1 if an agent is left running.\n\nExample: git shepherd down --wait",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "wait", Usage: "wait for working agents to finish their turns"},
			&cli.BoolFlag{Name: "abandon", Usage: "close the pane of an agent that cannot be asked to exit"},
			dryRunFlag(), jsonFlag(),
		},
		Action: p.onSteps(func(c *cli.Context, f *fleet.Fleet) ([]fleet.Step, error) {
			p.progress.Set("stopping the agents")
			opts := fleet.DownOptions{Wait: c.Bool("wait"), Abandon: c.Bool("abandon"), DryRun: c.Bool("dry-run")}
			return f.Down(c.Context, opts, func() (bool, error) { return watch.Stop(c.Context, f.Repo, opts.DryRun) })
		}),
	}
}

func (p *program) upCommand() *cli.Command {
	return &cli.Command{
		Name:        "up",
		Usage:       "start herdr's session, and resume the agents that down stopped",
		Description: "The session is shepherd.herdrSession, else the current one.\n\nExample: git shepherd up",
		Flags:       []cli.Flag{jsonFlag()},
		Action: p.onSteps(func(c *cli.Context, f *fleet.Fleet) ([]fleet.Step, error) {
			p.progress.Set("resuming the agents")
			return f.Up(c.Context)
		}),
	}
}

// onSteps makes the action of down or up. Steps that were done are shown even with an error.
func (p *program) onSteps(run func(*cli.Context, *fleet.Fleet) ([]fleet.Step, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 0); err != nil {
			return err
		}
		f, err := p.openFleet(c)
		if err != nil {
			return err
		}
		steps, err := run(c, f)
		if len(steps) == 0 && err != nil {
			return err
		}
		shown := p.show(c, report.NewSteps(c.Command.Name, c.Bool("dry-run"), steps), func() {
			for _, step := range steps {
				for line := range strings.SplitSeq(strings.TrimPrefix(step.Subject+": "+step.Text, ": "), "\n") {
					p.out.Line("%s", line)
				}
			}
		})
		return answer(!slices.ContainsFunc(steps, fleet.Step.Unfinished), errors.Join(err, shown))
	}
}
