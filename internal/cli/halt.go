package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) haltCommand() *cli.Command {
	return &cli.Command{
		Name: "halt", ArgsUsage: "[SESSION…]",
		Usage:       "interrupt the agents that are working (default: all), and check that they stopped",
		Description: "The agents stay open, with their conversations. It exits with 1 if one goes on working.\n\nExample: git shepherd halt --everywhere",
		Flags:       []cli.Flag{everywhereFlag(), jsonFlag()},
		Action:      p.halt,
	}
}

func (p *program) halt(c *cli.Context) error {
	seats, leftOut := p.audience(c, c.Args().Slice())
	p.progress.Set("halting")
	outcomes, err := fleet.Halt(c.Context, seats)
	result := report.NewOutcomes("halt", outcomes)
	if err = errors.Join(leftOut, err); err == nil {
		return p.showOutcomes(c, result, "not halted", fmt.Sprintf("Halted %d.", *result.Halted))
	}
	// A count would pass for the whole story.
	if len(outcomes) > 0 {
		_ = p.showOutcomes(c, result, "not halted", "")
	}
	return err
}

func (p *program) retryCommand() *cli.Command {
	return &cli.Command{
		Name: "retry", ArgsUsage: "[SESSION…]",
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
	var seats []*fleet.Seat
	if c.Args().Present() {
		seats, err = p.audience(c, c.Args().Slice())
	} else {
		seats, err = p.allSeats(c)
	}
	if err != nil {
		return err
	}
	p.progress.Set("retrying")
	outcomes, err := fleet.Retry(c.Context, seats, text)
	if err != nil {
		return err
	}
	result := report.NewOutcomes("retry", outcomes)
	summary := fmt.Sprintf("Steered %d and resumed %d of %d halted by a usage limit.", *result.Steered, *result.Resumed, len(outcomes))
	return p.showOutcomes(c, result, "not retried", summary)
}
