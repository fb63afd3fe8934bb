package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/watch"
	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/events"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) watchCommand() *cli.Command {
	return &cli.Command{
		Name:  "watch",
		Usage: "keep leases, pull requests, plans, trains and previews moving, and print what changes",
		Description: "It runs in the foreground, one a repository, until it is interrupted or `git shepherd down` stops it.\n\n" +
			"Example: git shepherd watch --reap",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "once", Usage: "tick once, as from cron; exit with 1 if a step fails"},
			&cli.BoolFlag{Name: "reap", Usage: "also sweep on each tick"},
			&cli.StringFlag{Name: "interval", Value: "15s", Usage: "pause for `TIME` between ticks"},
			jsonFlag(),
		},
		Action: p.watch,
	}
}

func (p *program) watch(c *cli.Context) error {
	interval, err := sweep.ParseDuration(c.String("interval"))
	if err != nil || interval < 100*time.Millisecond {
		return fmt.Errorf("--interval is %q; give a time of 100ms or more, such as 30s", c.String("interval"))
	}
	m, feed, err := p.openFeed(c)
	if err != nil {
		return err
	}
	release, err := watch.Claim(c.Context, m.Repo)
	if err != nil {
		return err
	}
	defer release()
	_, _ = feed.Next(c.Context) // the past is for the events command; a fault shows again below
	w := &watch.Watch{Now: time.Now, Interval: interval, Reap: c.Bool("reap"), Open: func(ctx context.Context) (*session.Manager, error) {
		return wiring.Open(ctx, m.Repo.Root)
	}}
	if c.Bool("once") {
		problems := w.Once(c.Context)
		for _, problem := range problems {
			p.complain(fmt.Errorf("%s: %w", problem.Step, problem.Err))
		}
		return answer(len(problems) == 0, p.showEvents(c, feed))
	}
	p.hint("Watching %s, every %s.", m.Repo.Root, interval)
	return w.Run(c.Context, func(problems []watch.Problem) error {
		for _, problem := range problems {
			p.complain(fmt.Errorf("%s: %w (next try in %s)", problem.Step, problem.Err, problem.Pause))
		}
		fresh, _ := feed.Next(c.Context) // a ledger that cannot be read has failed a step too
		return p.streamEvents(c, fresh)
	})
}

func (p *program) eventsCommand() *cli.Command {
	return &cli.Command{
		Name:        "events",
		Usage:       "list every change to sessions, plans and trains, in order",
		Description: "With --follow and --json, each event is a line of its own.\n\nExample: git shepherd events --follow",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "follow", Usage: "go on printing events until interrupted"}, jsonFlag()},
		Action: func(c *cli.Context) error {
			_, feed, err := p.openFeed(c)
			switch {
			case err != nil:
				return err
			case c.Bool("follow"):
				return feed.Follow(c.Context, func(fresh []ledger.Event) error { return p.streamEvents(c, fresh) })
			}
			return p.showEvents(c, feed)
		},
	}
}

func (p *program) openFeed(c *cli.Context) (*session.Manager, *events.Feed, error) {
	if _, err := atMost(c, 0); err != nil {
		return nil, nil, err
	}
	m, err := p.open(c)
	if err != nil {
		return nil, nil, err
	}
	return m, events.NewFeed(m), nil
}

func (p *program) showEvents(c *cli.Context, feed *events.Feed) error {
	fresh, err := feed.Next(c.Context)
	if err != nil {
		return err
	}
	return p.show(c, report.NewEvents(fresh), func() {
		for _, e := range fresh {
			p.printEvent(e)
		}
	})
}

func (p *program) streamEvents(c *cli.Context, fresh []ledger.Event) (err error) {
	for _, e := range fresh {
		err = errors.Join(err, p.show(c, report.NewEvent(e), func() { p.printEvent(e) }))
	}
	return errors.Join(err, p.flush())
}

func (p *program) printEvent(e ledger.Event) {
	subject := strings.TrimSpace(e.Session + " " + e.Train)
	p.out.Line("%s", strings.TrimSpace(fmt.Sprintf("%s  %-7s  %-12s  %s", e.Time.Local().Format(time.DateTime), subject, e.Type, e.Detail)))
}
