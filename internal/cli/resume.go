package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

func (p *program) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:      "resume",
		ArgsUsage: "[SESSION] [-- COMMAND…]",
		Usage:     "take a session's lease again, after a crash or a release",
		Description: "A session that was started with --agent gets its conversation back in a pane, " +
			"unless its agent still runs.\n\n" +
			"Example: git shepherd resume bk79 -- claude --continue\n" +
			"Example: git shepherd resume --all",
		Flags: []cli.Flag{
			&cli.BoolFlag{
				Name:  "force",
				Usage: "act even on an agent that still runs: end it, and restore its conversation",
			},
			&cli.BoolFlag{Name: "all", Usage: "take all of them whose agents a crash or a reboot interrupted"},
			pidFlag(), jsonFlag(),
		},
		Action: p.resume,
	}
}

func (p *program) resume(c *cli.Context) error {
	name, command, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	if c.Bool("all") {
		if name != "" || len(command) > 0 || c.IsSet("pid") || c.Bool("force") {
			return errors.New("--all chooses the sessions, and starts their own agents; pass nothing else with it")
		}
		return p.resumeAll(c)
	}
	request := app.ResumeRequest{SessionRequest: p.sessionNamed(name), Force: c.Bool("force")}
	request.Entering, err = p.entering(c, "Resumed", command)
	if err != nil {
		return err
	}
	entered, err := app.Resume(c.Context, request)
	if err != nil {
		return err
	}
	return p.leave(entered)
}

func (p *program) resumeAll(c *cli.Context) error {
	outcomes, err := app.ResumeAll(c.Context, p.asCaller())
	if outcomes == nil {
		return err
	}
	summary := fmt.Sprintf("Resumed %d of %d interrupted.", *outcomes.Resumed, outcomes.Total)
	return cmp.Or(err, p.showResults(c, outcomes, "not resumed", summary))
}
