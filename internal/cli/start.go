package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", ArgsUsage: "[NAME] [-- COMMAND…]",
		Usage: "give a task an ID, a branch, a worktree and a lease",
		Description: "With a command, runs it in the worktree, and releases the session if it exits with 0.\n\n" +
			"With --agent, starts that agent in a pane of herdr or tmux and gives it the prompt; " +
			"what follows -- goes to the agent.\n\n" +
			"Example: git shepherd start fix-login -- claude\n" +
			"Example: git shepherd start --agent claude --prompt 'Fix the login bug'",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "start at `REF` or at a session's tip (default: the base)"},
			&cli.StringFlag{Name: "branch", Usage: "work on `BRANCH`: a local one, the remote's, or a new one"},
			&cli.StringFlag{Name: "pr", Usage: "fetch the pull request with this `NUMBER`, and take its branch"},
			baseFlag(), fetchFlag(), pidFlag(), jsonFlag(),
		}, taskFlags(), gateFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "auto", Usage: "plan first, and go on as soon as the plan is approved"},
		}),
		Action: p.start,
	}
}

func (p *program) start(c *cli.Context) error {
	name, command, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	request := p.startOptions(c, name)
	request.Task, command, err = taskOptions(c, command)
	if err != nil {
		return err
	}
	request.Entering, err = p.entering(c, "Started", command)
	if err != nil {
		return err
	}
	entered, err := app.Start(c.Context, request)
	if err != nil {
		return err
	}
	if entered.SetUpFailure == "" {
		return p.leave(entered)
	}
	if len(command) > 0 {
		p.hint("The command has not run. After the set-up, `git shepherd resume %s -- %s`.",
			entered.ID, display.Quote(command...))
	}
	return exitNo
}

// startOptions reads the flags that a start has with or without an agent.
func (p *program) startOptions(c *cli.Context, name string) app.StartRequest {
	return app.StartRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Name:        name,
		From:        c.String("from"),
		Branch:      c.String("branch"),
		PullRequest: c.String("pr"),
		Plan:        c.Bool("plan"),
		AutoApprove: c.Bool("auto"),
		AutoMerge:   c.Bool("auto-merge"),
	}
}
