package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

func (p *program) cleanCommand() *cli.Command {
	return &cli.Command{
		Name:      "clean",
		ArgsUsage: "[NAME…]",
		Usage:     "free every branch and worktree whose work has landed, with one undo",
		Description: "It fetches, shows what it has proved, and asks once. Other tools' worktrees count too.\n" +
			"With no terminal and no --yes, it only shows.\n\n" +
			"Example: git shepherd clean\n" +
			"Example: git shepherd clean --older-than 90d",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "remove all that it offers, without asking"},
			dryRunFlag(),
			&cli.BoolFlag{Name: "no-fetch", Usage: "do not use the network"},
			&cli.StringFlag{
				Name:  "older-than",
				Usage: "also offer unlanded work that nobody has touched for `TIME`, such as 90d",
			},
			basesFlag(), protectFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.clean,
	}
}

func (p *program) clean(c *cli.Context) error {
	asking := canAsk(c) && !c.Bool("yes") && !c.Bool("dry-run")
	request := app.CleanRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Names:       c.Args().Slice(),
		OlderThan:   c.String("older-than"),
		DryRun:      c.Bool("dry-run") || (!asking && !c.Bool("yes")),
	}
	request.Fetch = !c.Bool("no-fetch")
	shown := false
	accepted := 0
	var warned []string
	if asking {
		request.Choose = func(offer *report.Reap) ([]report.Removed, error) {
			shown = true
			p.progress.Stop()
			p.printOffer(c, offer, true)
			warned = offer.Warnings
			p.warn(warned)
			chosen, err := p.chooseFrom(c.Context, offer.Reaped)
			accepted = len(chosen)
			return chosen, err
		}
	}
	cleaned, err := app.Clean(c.Context, request)
	if err != nil {
		return err
	}
	err = p.show(c, cleaned, func() {
		if !shown {
			p.printOffer(c, cleaned, false)
		}
		p.printCleaned(c, cleaned, shown)
	})
	p.warn(slices.DeleteFunc(cleaned.Warnings, func(warning string) bool { return slices.Contains(warned, warning) }))
	if changed := accepted - len(cleaned.Reaped) - len(cleaned.Failed); changed > 0 {
		p.hint("Kept %s that changed while you were deciding, or that kept work needs. "+
			"`git shepherd clean` shows how things stand now.", display.Count(changed, "item"))
	}
	if err == nil && asking && cleaned.Run != "" && cleaned.AfterPullIsOpen {
		err = p.offerAfterPull(c.Context)
	}
	keptOneNamed := c.Args().Present() && len(cleaned.Kept) > 0
	return answer(len(cleaned.Failed) == 0 && !keptOneNamed, err)
}

// chooseFrom asks whether to remove all of the offer, some of it, or none.
func (p *program) chooseFrom(ctx context.Context, offer []report.Removed) ([]report.Removed, error) {
	for {
		typed, answered := p.ask(ctx, "Remove them? One undo brings them all back. [y]es, [p]ick, [N]o:")
		switch {
		case !answered, typed == "", typed == "n", typed == "no":
			return nil, context.Cause(ctx)
		case isYes(typed):
			return offer, nil
		case typed == "p", typed == "pick":
			return p.pickFrom(ctx, offer)
		}
	}
}

func (p *program) pickFrom(ctx context.Context, offer []report.Removed) ([]report.Removed, error) {
	offer = slices.Clone(offer)
	for i := range offer {
		offer[i].Row.Reason = offerNote(offer[i])
	}
	keys, err := p.pick(ctx, "Remove", offer)
	if errors.Is(err, ui.ErrNoTerminal) {
		return nil, fmt.Errorf("to pick, %w; name the items: `git shepherd clean NAME…`", err)
	}
	return slices.DeleteFunc(offer, func(item report.Removed) bool { return !slices.Contains(keys, item.Row.Key) }), err
}

// printCleaned ends clean's output. Asked reports that the person was shown the offer, and answered.
func (p *program) printCleaned(c *cli.Context, cleaned *report.Reap, asked bool) {
	switch {
	case cleaned.DryRun && asked:
		p.out.Line("Nothing was removed.")
	case cleaned.DryRun && len(cleaned.Reaped) > 0:
		p.out.Line("Nothing was removed. To remove them: git shepherd clean --yes%s", sameCleanArguments(c))
	case asked:
		p.printFailures(cleaned.Failed)
		p.out.Styled(display.Bold, "Removed %s.", cleaned.Frees)
	}
	if cleaned.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(cleaned.Run, ""))
	}
}

// sameCleanArguments repeats what shaped the offer, as the end of a command line.
func sameCleanArguments(c *cli.Context) string {
	words := planArguments(c)
	if c.IsSet("older-than") {
		words = append(words, "--older-than", c.String("older-than"))
	}
	if c.Bool("no-fetch") {
		words = append(words, "--no-fetch")
	}
	words = append(words, c.Args().Slice()...)
	return strings.TrimRight(" "+display.Quote(words...), " ")
}

func (p *program) offerAfterPull(ctx context.Context) error {
	const question = "\nRemove landed work like this after every pull, from a git hook? [y/N]"
	typed, answered := p.ask(ctx, question)
	if !answered {
		return nil
	}
	installed, err := app.CleanAfterPull(ctx, app.CleanAfterPullRequest{Caller: p.asCaller(), Wanted: isYes(typed)})
	for _, hook := range installed {
		p.printHook(hook, false)
	}
	switch {
	case err != nil:
		return err
	case isYes(typed):
		p.hint("To stop that: git config shepherd.postMerge off")
	default:
		p.hint("To have that later: git shepherd hooks install && git config shepherd.cleanAfterPull true")
	}
	return nil
}
