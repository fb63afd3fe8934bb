package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

func (p *program) haltCommand() *cli.Command {
	return &cli.Command{
		Name:      "halt",
		ArgsUsage: "[SESSION…]",
		Usage:     "interrupt the agents that are working (default: all), and check that they stopped",
		Description: "The agents stay open, with their conversations. " +
			"It exits with 1 if one goes on working, or may be running out of reach.\n\n" +
			"Example: git shepherd halt --everywhere",
		Flags:  []cli.Flag{everywhereFlag(), jsonFlag()},
		Action: p.halt,
	}
}

func (p *program) halt(c *cli.Context) error {
	outcomes, err := app.Halt(c.Context, p.agentsNamed(c, c.Args().Slice()))
	if err == nil {
		return p.showResults(c, outcomes, "not halted", fmt.Sprintf("Halted %d.", *outcomes.Halted))
	}
	if outcomes.Total > 0 {
		// A count would pass for the whole story, and the error outranks the rows' exit code.
		_ = p.showResults(c, outcomes, "not halted", "")
	}
	return err
}

func (p *program) retryCommand() *cli.Command {
	return &cli.Command{
		Name:        "retry",
		ArgsUsage:   "[SESSION…]",
		Usage:       "tell the agents that a usage limit halted to carry on (default: all)",
		Description: "One that has exited is resumed first.\n\nExample: git shepherd retry",
		Flags:       promptFlags(jsonFlag()),
		Action:      p.retry,
	}
}

func (p *program) retry(c *cli.Context) error {
	text, err := promptText(c)
	if err != nil {
		return err
	}
	outcomes, err := app.Retry(c.Context, app.MessageRequest{Agents: p.agentsNamed(c, c.Args().Slice()), Text: text})
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("Steered %d and resumed %d of %d halted by a usage limit.",
		*outcomes.Steered, *outcomes.Resumed, outcomes.Total)
	return p.showResults(c, outcomes, "not retried", summary)
}
