package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) watchCommand() *cli.Command {
	return &cli.Command{
		Name:  "watch",
		Usage: "keep leases, pull requests, plans, trains and previews moving, and print what changes",
		Description: "It runs in the foreground, one a repository, " +
			"until it is interrupted or `git shepherd down` stops it.\n\n" +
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
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	request := app.WatchRequest{Caller: p.asCaller(), Interval: c.String("interval"), Reap: c.Bool("reap")}
	if !c.Bool("once") {
		return app.Watch(c.Context, request, p.eventStream(c))
	}
	changes, err := app.WatchOnce(c.Context, request)
	if err != nil {
		return err
	}
	return answer(changes.FailedSteps == 0, p.showEvents(c, changes))
}

func (p *program) eventsCommand() *cli.Command {
	return &cli.Command{
		Name:  "events",
		Usage: "list every change to sessions, plans and trains, in order",
		Description: "With --follow and --json, each event is a line of its own.\n\n" +
			"Example: git shepherd events --follow",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "follow", Usage: "go on printing events until interrupted"}, jsonFlag()},
		Action: p.events,
	}
}

func (p *program) events(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	if c.Bool("follow") {
		return app.FollowEvents(c.Context, p.asCaller(), p.eventStream(c))
	}
	events, err := app.Events(c.Context, p.asCaller())
	if err != nil {
		return err
	}
	return p.showEvents(c, events)
}

func (p *program) showEvents(c *cli.Context, events *report.Events) error {
	return p.show(c, events, func() {
		for _, event := range events.Events {
			p.printEvent(event)
		}
	})
}

// eventStream returns a function that prints events at once, each as a line of its own.
func (p *program) eventStream(c *cli.Context) func([]report.Event) error {
	return func(events []report.Event) error {
		for _, event := range events {
			if err := p.show(c, event, func() { p.printEvent(event) }); err != nil {
				return err
			}
		}
		return p.flush()
	}
}

func (p *program) printEvent(event report.Event) {
	when, _ := time.Parse(time.RFC3339, event.Time) // an event without a time shows the zero time
	subject := strings.TrimSpace(event.Session + " " + event.Train)
	line := fmt.Sprintf("%s  %-7s  %-12s  %s", when.Local().Format(time.DateTime), subject, event.Type, event.Detail)
	p.out.Line("%s", strings.TrimSpace(line))
}
