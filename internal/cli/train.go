package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

func (p *program) trainCommand() *cli.Command {
	return &cli.Command{
		Name:        "train",
		Usage:       "merge a queue of pull requests in order",
		Description: "Example: git shepherd train start login-bug 214",
		Subcommands: []*cli.Command{{
			Name: "start", ArgsUsage: "[SESSION|NUMBER…] [-- ARGUMENTS…]",
			Usage: "queue sessions and pull requests (default: all that are ready), and start an agent that merges them",
			Description: "The agent is claude unless --agent names another, and uses your forge's command-line tool. What follows -- goes to it.\n\n" +
				"Example: git shepherd train start login-bug 214",
			Flags:  []cli.Flag{agentFlag(), modelFlag(), &cli.BoolFlag{Name: "no-agent", Usage: "start no agent: you do the merging"}, jsonFlag()},
			Action: p.startTrain,
		}, {
			Name: "status", ArgsUsage: "[TRAIN]",
			Usage:       "ask the remote, and show the queue and each member's outcome",
			Description: "Example: git shepherd train status",
			Flags:       []cli.Flag{jsonFlag()},
			Action: p.onTrains(func(c *cli.Context, yard train.Trains) ([]ledger.Train, error) {
				p.refresh(c, yard.Manager)
				return yard.Status(c.Context, c.Args().First())
			}),
		}, {
			Name: "end", ArgsUsage: "[TRAIN]",
			Usage:       "end a train, and clear its marks",
			Description: "Its session, if it has one, stays until you archive it.\n\nExample: git shepherd train end",
			Flags:       []cli.Flag{jsonFlag()},
			Action: p.onTrains(func(c *cli.Context, yard train.Trains) ([]ledger.Train, error) {
				ended, err := yard.End(c.Context, c.Args().First())
				if err != nil {
					return nil, err
				}
				p.refresh(c, yard.Manager)
				return yard.Status(c.Context, ended.ID)
			}),
		}, {
			Name:        "finish",
			Usage:       "take up an ended train's offer: fast-forward the main checkout",
			Description: "It exits with 1 unless that checkout is clean and on the default branch.\n\nExample: git shepherd train finish",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      p.finishTrain,
		}},
	}
}

// refresh catches up with the remote. What was known before serves if that fails.
func (p *program) refresh(c *cli.Context, m *session.Manager) {
	p.progress.Set("asking the remote")
	if err := train.In(m).Refresh(c.Context); err != nil && !errors.Is(err, pull.ErrNoRemote) {
		p.complain(fmt.Errorf("the pull requests are as last seen: %w", err))
	}
}

func (p *program) startTrain(c *cli.Context) error {
	all := c.Args().Slice()
	names, args := all[:len(all)-p.afterDashes], all[len(all)-p.afterDashes:]
	if c.Bool("no-agent") && (c.IsSet("agent") || c.IsSet("model") || len(args) > 0) {
		return errors.New("--no-agent starts no agent; leave out --agent, --model and what follows --")
	}
	f, err := p.openFleet(c)
	if err != nil {
		return err
	}
	var driver train.Driver
	if !c.Bool("no-agent") {
		driver = func(ctx context.Context, name, prompt string) (*fleet.Seat, error) {
			task := fleet.Task{Kind: cmp.Or(c.String("agent"), "claude"), Model: c.String("model"), Prompt: prompt, Args: args}
			p.progress.Set("starting " + task.Kind)
			seat, err := f.Start(ctx, fleet.StartRequest{StartRequest: session.StartRequest{Name: name}, Task: task})
			if err != nil && !errors.Is(err, fleet.ErrKept) {
				err = fmt.Errorf("%w; or merge them yourself, with --no-agent", err)
			}
			return seat, err
		}
	}
	p.progress.Set("asking the remote")
	started, err := train.In(f.Manager).Start(c.Context, names, driver)
	if err != nil {
		return err
	}
	return p.showTrains(c, f.Manager, []ledger.Train{started})
}

func (p *program) onTrains(run func(*cli.Context, train.Trains) ([]ledger.Train, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 1); err != nil {
			return err
		}
		m, err := p.open(c)
		if err != nil {
			return err
		}
		trains, err := run(c, train.In(m))
		if err != nil {
			return err
		}
		return p.showTrains(c, m, trains)
	}
}

func (p *program) showTrains(c *cli.Context, m *session.Manager, trains []ledger.Train) error {
	shown := report.NewTrains(trains, m.Ledger.Now())
	return p.show(c, shown, func() {
		for _, t := range shown.Trains {
			p.printTrain(t)
		}
		if len(trains) == 0 {
			p.out.Line("There is no train.")
			p.hint("Start one with `git shepherd train start`.")
		}
	})
}

func (p *program) printTrain(t report.Train) {
	state := train.State(t.State)
	switch {
	case state != train.Running:
		p.out.Styled(display.Bold, "Train %s has ended.", t.ID)
	case t.Session != "":
		p.out.Styled(display.Bold, "Train %s is running, in session %s.", t.ID, t.Session)
	default:
		p.out.Styled(display.Bold, "Train %s is running, with no agent.", t.ID)
	}
	var rows [][]display.Cell
	for i, m := range t.Members {
		number, outcome := fmt.Sprint("#", m.PR), m.Outcome
		if m.PR == 0 {
			number = ""
		}
		if outcome == "pending" {
			outcome = "no pull request yet"
		}
		rows = append(rows, []display.Cell{{Text: fmt.Sprint(i+1, "."), Right: true}, {Text: number}, {Text: m.Session}, {Text: m.Name}, {Text: outcome}})
	}
	switch p.out.Table(rows).Print(rows...); {
	case state == train.Offered:
		p.out.Line("%s", train.OfferText)
	case state == train.Running && t.Session == "":
		p.hint("Merge them in this order, then run `git shepherd train end %s`.", t.ID)
	}
}

func (p *program) finishTrain(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	p.refresh(c, m)
	forward, err := train.In(m).Finish(c.Context)
	if err != nil {
		return err
	}
	return answer(forward.Done(), p.show(c, report.NewFinish(forward), func() {
		if p.out.Line("%s: %s", forward.Result, forward.Text); forward.Done() {
			p.hint("`git shepherd archive --landed` takes the merged sessions away.")
		}
	}))
}
