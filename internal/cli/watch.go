package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/events"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/watch"
	"github.com/gitshepherd/git-shepherd/internal/wiring"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (a *app) watchCommand() *cli.Command {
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
		Action: a.watch,
	}
}

func (a *app) watch(c *cli.Context) error {
	interval, err := sweep.ParseDuration(c.String("interval"))
	if err != nil || interval < 100*time.Millisecond {
		return fmt.Errorf("--interval is %q; give a time of 100ms or more, such as 30s", c.String("interval"))
	}
	m, feed, err := a.openFeed(c)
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
		for _, p := range problems {
			a.complain(fmt.Errorf("%s: %w", p.Step, p.Err))
		}
		return answer(len(problems) == 0, a.showEvents(c, feed))
	}
	a.hint("Watching %s, every %s.", m.Repo.Root, interval)
	return w.Run(c.Context, func(problems []watch.Problem) error {
		for _, p := range problems {
			a.complain(fmt.Errorf("%s: %w (next try in %s)", p.Step, p.Err, p.Pause))
		}
		fresh, _ := feed.Next(c.Context) // a ledger that cannot be read has failed a step too
		return a.streamEvents(c, fresh)
	})
}

func (a *app) eventsCommand() *cli.Command {
	return &cli.Command{
		Name:        "events",
		Usage:       "list every change to sessions, plans and trains, in order",
		Description: "With --follow and --json, each event is a line of its own.\n\nExample: git shepherd events --follow",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "follow", Usage: "go on printing events until interrupted"}, jsonFlag()},
		Action: func(c *cli.Context) error {
			_, feed, err := a.openFeed(c)
			switch {
			case err != nil:
				return err
			case c.Bool("follow"):
				return feed.Follow(c.Context, func(fresh []ledger.Event) error { return a.streamEvents(c, fresh) })
			}
			return a.showEvents(c, feed)
		},
	}
}

func (a *app) openFeed(c *cli.Context) (*session.Manager, *events.Feed, error) {
	if _, err := atMost(c, 0); err != nil {
		return nil, nil, err
	}
	m, err := a.open(c)
	if err != nil {
		return nil, nil, err
	}
	return m, events.NewFeed(m), nil
}

func (a *app) showEvents(c *cli.Context, feed *events.Feed) error {
	fresh, err := feed.Next(c.Context)
	if err != nil {
		return err
	}
	return a.show(c, report.NewEvents(fresh), func() {
		for _, e := range fresh {
			a.printEvent(e)
		}
	})
}

func (a *app) streamEvents(c *cli.Context, fresh []ledger.Event) (err error) {
	for _, e := range fresh {
		err = errors.Join(err, a.show(c, report.NewEvent(e), func() { a.printEvent(e) }))
	}
	return errors.Join(err, a.flush())
}

func (a *app) printEvent(e ledger.Event) {
	subject := strings.TrimSpace(e.Session + " " + e.Train)
	a.out.Line("%s", strings.TrimSpace(fmt.Sprintf("%s  %-7s  %-12s  %s", e.Time.Local().Format(time.DateTime), subject, e.Type, e.Detail)))
}
