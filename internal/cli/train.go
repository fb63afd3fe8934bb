package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) trainCommand() *cli.Command {
	return &cli.Command{
		Name:        "train",
		Usage:       "merge a queue of pull requests in order",
		Description: "Example: git shepherd train start login-bug 214",
		Subcommands: []*cli.Command{{
			Name: "start", ArgsUsage: "[SESSION|NUMBER…] [-- ARGUMENTS…]",
			Usage: "queue sessions and pull requests (default: all that are ready), " +
				"and start an agent that merges them",
			Description: "The agent is claude unless --agent names another, and uses your forge's command-line tool. " +
				"What follows -- goes to it.\n\n" +
				"Example: git shepherd train start login-bug 214",
			Flags: []cli.Flag{
				agentFlag(), modelFlag(),
				&cli.BoolFlag{Name: "no-agent", Usage: "start no agent: you do the merging"},
				jsonFlag(),
			},
			Action: p.startTrain,
		}, {
			Name: "status", ArgsUsage: "[TRAIN]",
			Usage:       "ask the remote, and show the queue and each member's outcome",
			Description: "Example: git shepherd train status",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      p.trainAction(app.TrainStatus),
		}, {
			Name: "end", ArgsUsage: "[TRAIN]",
			Usage:       "end a train, and clear its marks",
			Description: "Its session, if it has one, stays until you archive it.\n\nExample: git shepherd train end",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      p.trainAction(app.EndTrain),
		}, {
			Name:  "finish",
			Usage: "take up an ended train's offer: fast-forward the main checkout",
			Description: "It exits with 1 unless that checkout is clean and on the default branch.\n\n" +
				"Example: git shepherd train finish",
			Flags:  []cli.Flag{jsonFlag()},
			Action: p.finishTrain,
		}},
	}
}

func (p *program) startTrain(c *cli.Context) error {
	args := c.Args().Slice()
	dashes := len(args) - p.afterDashes
	trains, err := app.StartTrain(c.Context, app.StartTrainRequest{
		Caller:    p.asCaller(),
		Members:   args[:dashes],
		NoAgent:   c.Bool("no-agent"),
		Agent:     c.String("agent"),
		Model:     c.String("model"),
		AgentArgs: args[dashes:],
	})
	if err != nil {
		return err
	}
	return p.showTrains(c, trains)
}

// trainAction runs a use case whose only argument is [TRAIN].
func (p *program) trainAction(useCase func(context.Context, app.TrainRequest) (*report.Trains, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 1); err != nil {
			return err
		}
		trains, err := useCase(c.Context, app.TrainRequest{Caller: p.asCaller(), Train: c.Args().First()})
		if err != nil {
			return err
		}
		return p.showTrains(c, trains)
	}
}

func (p *program) showTrains(c *cli.Context, trains *report.Trains) error {
	return p.show(c, trains, func() {
		for _, train := range trains.Trains {
			p.printTrain(train)
		}
		if len(trains.Trains) == 0 {
			p.out.Line("There is no train.")
			p.hint("Start one with `git shepherd train start`.")
		}
	})
}

func (p *program) printTrain(train report.Train) {
	switch {
	case !train.Running():
		p.out.Styled(display.Bold, "Train %s has ended.", train.ID)
	case train.Session != "":
		p.out.Styled(display.Bold, "Train %s is running, in session %s.", train.ID, train.Session)
	default:
		p.out.Styled(display.Bold, "Train %s is running, with no agent.", train.ID)
	}
	var rows [][]display.Cell
	for i, member := range train.Members {
		rows = append(rows, memberRow(i+1, member))
	}
	p.out.Table(rows).Print(rows...)
	switch {
	case train.Offer != "":
		p.out.Line("%s", train.Offer)
	case train.Running() && train.Session == "":
		p.hint("Merge them in this order, then run `git shepherd train end %s`.", train.ID)
	}
}

func memberRow(place int, member report.Member) []display.Cell {
	number := ""
	if member.PR != 0 {
		number = fmt.Sprint("#", member.PR)
	}
	outcome := cmp.Or(member.StateInWords(), member.Outcome)
	if outcome == "pending" {
		outcome = "no pull request yet"
	}
	return []display.Cell{
		{Text: fmt.Sprint(place, "."), Right: true},
		{Text: number},
		{Text: member.Session},
		{Text: member.Name},
		{Text: outcome},
	}
}

func (p *program) finishTrain(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	finish, err := app.FinishTrain(c.Context, p.asCaller())
	if err != nil {
		return err
	}
	return answer(finish.Done, p.show(c, finish, func() {
		p.out.Line("%s: %s", finish.Result, finish.Text)
		if finish.Done {
			p.hint("`git shepherd archive --landed` takes the merged sessions away.")
		}
	}))
}
