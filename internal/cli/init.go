package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "find the base, install the hooks, and show what a sweep would free",
		Description: "It deletes nothing, and may be run again. " +
			"On a terminal it asks about whatever the flags leave open.\n" +
			"It saves --base as shepherd.base.\n\nExample: git shepherd init --adopt",
		Flags: []cli.Flag{
			basesFlag(), fetchFlag(),
			&cli.BoolFlag{Name: "adopt", Usage: "lease the worktrees that other tools made"},
			&cli.BoolFlag{
				Name:  "history",
				Usage: "from now on, also reap landed branches whose files the base has changed since",
			},
			jsonFlag(),
		},
		Action: p.init,
	}
}

func (p *program) init(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	guide := initGuide{program: p, c: c}
	done, err := app.Init(c.Context, app.InitRequest{Caller: p.asCaller(), PlanOptions: planOptions(c), Guide: guide})
	if err != nil {
		return err
	}
	return p.show(c, done, func() { p.printInitAdvice(done) })
}

// initGuide prints init's steps as they happen, and asks about what the flags leave open.
type initGuide struct {
	*program
	c *cli.Context
}

func (g initGuide) say(format string, args ...any) {
	g.progress.Stop()
	if !g.c.Bool("json") {
		g.out.Wrapped(format, args...)
	}
}

// agreed returns a flag's value or, if it is not given, what a person answers. Nobody means no.
func (g initGuide) agreed(flag, question string) bool {
	if g.c.IsSet(flag) || !canAsk(g.c) {
		return g.c.Bool(flag)
	}
	return g.confirm(g.c.Context, question, true)
}

func (g initGuide) Installed(done *report.Init) {
	g.say("Work lands on %s.", done.Base)
	if g.c.Bool("json") {
		return
	}
	for _, hook := range done.Hooks {
		g.printHook(hook, false)
	}
}

func (g initGuide) ShouldAdopt(paths []string) bool {
	g.say("%s with no lease, which reap and the hooks leave alone: %s",
		display.Count(len(paths), "worktree"), display.Few(paths, 5))
	if g.agreed("adopt", "Adopt them, so that they go once their work is safe?") {
		return true
	}
	g.say("To adopt them later: git shepherd adopt --all")
	return false
}

func (g initGuide) Adopted(session report.Named) {
	g.say("Adopted %s: session %s.", session.Worktree, session.ID)
}

func (g initGuide) Measured(done *report.Init) {
	g.say("A sweep would free %s.", done.Sweep)
	g.say("With --history it would free %s. That also takes landed work whose files have changed since.",
		done.SweepWithHistory)
}

func (g initGuide) ShouldUseHistory() bool {
	return g.agreed("history", "Let sweeps take such work from now on? The base's history keeps it.")
}

func (p *program) printInitAdvice(done *report.Init) {
	switch {
	case done.HistorySaved:
		p.out.Line("Set shepherd.history to %t.", done.History)
	case !done.History:
		p.out.Line("To use it from now on: git config shepherd.history true")
	}
	p.out.Line("Nothing was deleted. The hooks sweep after each pull and start, with an undo.")
	if !p.caller.Present() {
		p.hint("To let start and switch change folder, %s.", shellAdvice())
	}
	p.hint("Next: git shepherd list")
}
