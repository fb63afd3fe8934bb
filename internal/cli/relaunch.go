package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) relaunchCommand() *cli.Command {
	return &cli.Command{
		Name:      "relaunch",
		ArgsUsage: "[SESSION] [-- ARGUMENTS…]",
		Usage:     "start a session's task afresh, and discard the original, with an undo",
		Description: "The prompt, settings and images carry over; " +
			"flags override them, and images given replace the carried ones.\n\n" +
			"Example: git shepherd relaunch login-bug --model opus",
		Flags: slices.Concat(taskFlags(), gateFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "no-images", Usage: "carry no images"},
			&cli.BoolFlag{
				Name:  "stage",
				Usage: "only copy the session's images out for editing, and print their paths",
			},
			&cli.StringFlag{Name: "repo", Usage: "start it in the repository at `PATH`"},
			baseFlag(),
			jsonFlag(),
		}),
		Action: p.relaunch,
	}
}

func (p *program) relaunch(c *cli.Context) error {
	name, agentArgs, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	if c.Bool("stage") {
		return p.stage(c, p.sessionNamed(name))
	}
	prompt, err := promptText(c)
	if err != nil {
		return err
	}
	relaunched, err := app.Relaunch(c.Context, app.RelaunchRequest{
		SessionRequest: p.sessionNamed(name),
		Repository:     c.String("repo"),
		Bases:          bases(c),
		Agent:          optional(c, "agent", c.String),
		Model:          optional(c, "model", c.String),
		Prompt:         prompt,
		Issue:          optional(c, "issue", c.String),
		Role:           optional(c, "role", c.String),
		Here:           optional(c, "here", c.Bool),
		Plan:           optional(c, "plan", c.Bool),
		AutoMerge:      optional(c, "auto-merge", c.Bool),
		Images:         c.StringSlice("image"),
		NoImages:       c.Bool("no-images"),
		AgentArgs:      agentArgs,
	})
	if err != nil {
		return err
	}
	err = p.show(c, relaunched, func() {
		p.printAgent("Started", &relaunched.Entered)
		p.printArchived(&relaunched.Original, "Discarded")
	})
	return answer(len(relaunched.Original.Reaped) == 1 && relaunched.SetUpFailure == "", err)
}

func (p *program) stage(c *cli.Context, session app.SessionRequest) error {
	for _, name := range c.LocalFlagNames() {
		if name != "stage" && name != "json" {
			return fmt.Errorf(
				"--stage starts nothing, so --%s has no effect; pass it to the relaunch that follows",
				name,
			)
		}
	}
	if p.afterDashes > 0 {
		return errors.New(
			"--stage starts nothing, so the agent's arguments have no effect; pass them to the relaunch that follows")
	}
	staged, err := app.StageImages(c.Context, session)
	if err != nil {
		return err
	}
	return p.show(c, staged, func() {
		for _, path := range staged.Images {
			p.out.Line("%s", path)
		}
		p.hint("Staged %s, for 24 hours. Pass those to keep to `git shepherd relaunch %s --image FILE`.",
			display.Count(len(staged.Images), "image"), staged.Session)
	})
}
