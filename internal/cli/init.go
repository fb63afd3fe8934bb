package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

func (p *program) initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "find the base, install the hooks, and show what a sweep would free",
		Description: "It deletes nothing, and may be run again. On a terminal it asks about whatever the flags leave open.\n" +
			"It saves --base as shepherd.base.\n\nExample: git shepherd init --adopt",
		Flags: []cli.Flag{
			baseFlag(), fetchFlag(),
			&cli.BoolFlag{Name: "adopt", Usage: "lease the worktrees that other tools made"},
			&cli.BoolFlag{Name: "history", Usage: "from now on, also reap landed branches whose files the base has changed since"},
			jsonFlag(),
		},
		Action: p.init,
	}
}

// firstRun is init's steps. Each prints as it goes, since the next may ask a question.
type firstRun struct {
	*program
	c       *cli.Context
	m       *session.Manager
	answers *bufio.Reader
	result  report.Init
}

func (p *program) init(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	run := firstRun{program: p, c: c, m: m, answers: bufio.NewReader(os.Stdin), result: report.NewInit()}
	for _, step := range []func(context.Context) error{run.findBase, run.installHooks, run.adoptWorktrees, run.preview} {
		if err := step(c.Context); err != nil {
			return err
		}
	}
	return p.show(c, run.result, run.advise)
}

func (r *firstRun) say(format string, args ...any) {
	if r.progress.Stop(); !r.c.Bool("json") {
		r.out.Line(format, args...)
	}
}

// agreed returns a flag's value or, if it is not given, what a person answers. Nobody means no.
func (r *firstRun) agreed(flag, question string) bool {
	if r.c.IsSet(flag) || r.c.Bool("json") || !ui.Interactive() {
		return r.c.Bool(flag)
	}
	fmt.Fprint(r.hints, question+" [y/N] ")
	_ = r.flush() // Run reports a failed write at the end
	typed := make(chan string, 1)
	go func() {
		line, _ := r.answers.ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-typed:
		return line == "y" || line == "yes"
	case <-r.c.Done():
		return false
	}
}

func (r *firstRun) findBase(ctx context.Context) error {
	base, err := r.m.Base(ctx, r.c.String("base"))
	if err == nil && r.c.IsSet("base") {
		err = r.m.Repo.SetConfig(ctx, "shepherd.base", r.c.String("base"))
	}
	if r.result.Base = base.Name(); err == nil {
		r.say("Work lands on %s.", base.Name())
	}
	return err
}

func (r *firstRun) installHooks(ctx context.Context) (err error) {
	if r.result.Hooks, err = hooks.Install(ctx, r.m.Repo); !r.c.Bool("json") {
		for _, hook := range r.result.Hooks {
			r.printHook(hook, false)
		}
	}
	return err
}

func (r *firstRun) adoptWorktrees(ctx context.Context) error {
	plan, err := r.m.Sweeper.Plan(ctx)
	if err != nil || len(plan.Unadopted) == 0 {
		return err
	}
	var paths []string
	for _, tree := range plan.Unadopted {
		paths = append(paths, tree.Path)
	}
	r.say("%s with no lease, which no sweep touches: %s", display.Count(len(paths), "worktree"), display.Few(paths, 5))
	if !r.agreed("adopt", "Adopt them, so that they go once their work is safe?") {
		r.say("To adopt them later: git shepherd adopt --all")
		return context.Cause(ctx)
	}
	adoptions, err := r.m.Sweeper.Adopt(ctx, false)
	for _, adoption := range adoptions {
		if adoption.Err != nil {
			r.hint("git shepherd: %s: %v", adoption.Worktree, adoption.Err)
		} else if adoption.Fresh {
			r.result.Adopted = append(r.result.Adopted, adoption.Worktree)
			r.say("Adopted %s: session %s.", adoption.Worktree, adoption.Name())
		}
	}
	return err
}

func (r *firstRun) preview(ctx context.Context) error {
	policy := &r.m.Sweeper.Policy
	r.result.History = policy.History
	var errs [2]error
	policy.History = false
	r.result.Sweep, errs[0] = report.NewSavings(ctx, r.m)
	policy.History = true
	r.result.SweepWithHistory, errs[1] = report.NewSavings(ctx, r.m)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	r.say("A sweep would free %s.", r.result.Sweep)
	r.say("With --history, which adds work that landed and has changed since: %s.", r.result.SweepWithHistory)
	if r.c.IsSet("history") || !r.result.History && r.agreed("history", "Use --history from now on? The base's history keeps that content.") {
		r.result.History = r.result.History || !r.c.IsSet("history")
		r.say("Set shepherd.history to %t.", r.result.History)
		return r.m.Repo.SetConfig(ctx, "shepherd.history", fmt.Sprint(r.result.History))
	}
	if !r.result.History {
		r.say("To use it from now on: git config shepherd.history true")
	}
	return context.Cause(ctx)
}

func (r *firstRun) advise() {
	r.say("Nothing was deleted. The hooks sweep after each pull and start, with an undo.")
	if !r.caller.Present() {
		r.hint("To let start and switch change folder, %s.", shellAdvice())
	}
	r.hint("Next: git shepherd list")
}
