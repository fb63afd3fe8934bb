package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) reapCommand() *cli.Command {
	return &cli.Command{
		Name: "reap", ArgsUsage: "[NAME…]",
		Usage: "remove the sessions and branches that are spent, with an undo",
		Description: "It removes what `list` calls reapable. " +
			"It exits with 1 if an item fails, or if a named one is kept.\n\n" +
			"Example: git shepherd reap --fetch --history --dry-run",
		Flags: planFlags(remoteFlags(dryRunFlag(),
			&cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, Usage: "pick from the plan"})...),
		Action: p.reap,
	}
}

func (p *program) reap(c *cli.Context) error {
	request := app.ReapRequest{
		Caller:       p.asCaller(),
		PlanOptions:  planOptions(c),
		Names:        c.Args().Slice(),
		Remote:       c.String("remote"),
		RemoteLimits: remoteLimits(c),
		DryRun:       c.Bool("dry-run"),
	}
	if c.Bool("interactive") {
		picked, err := p.pickToReap(c.Context, request)
		if err != nil {
			return err
		}
		request.Names = picked
		request.Fetch = false // The plan that they picked from has fetched.
	}
	reap, err := app.Reap(c.Context, request)
	if err != nil {
		return err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && reap.Remote != "" {
		if err := appendJobSummary(path, reap); err != nil {
			reap.Warnings = append(reap.Warnings, "write the job's summary: "+err.Error())
		}
	}
	verb := "Reaped"
	if reap.DryRun {
		verb = "Would reap"
	}
	return p.showReap(c, reap, verb, len(request.Names) > 0)
}

// showReap reports a reap or a discard. If items were named, keeping one is a failure.
func (p *program) showReap(c *cli.Context, reap *report.Reap, verb string, named bool) error {
	err := p.show(c, reap, func() {
		if reap.Remote != "" {
			p.printRemoteReap(reap, verb, c.Bool("full"), named)
			p.printRemoteFailures(reap.Failed)
		} else {
			p.printGroups(c.Bool("full") || reap.DryRun, groupOf(verb, display.Green, itemLines(reap.Reaped)))
			p.printFailures(reap.Failed)
		}
		if named {
			for _, kept := range reap.Kept {
				p.printKept(kept)
				p.out.Line("")
			}
		}
		p.printReapSummary(reap, verb, named)
	})
	p.warn(reap.Warnings)
	keptOneNamed := named && len(reap.Kept) > 0
	return answer(len(reap.Failed) == 0 && !keptOneNamed, err)
}

func (p *program) warn(warnings []string) {
	for _, warning := range warnings {
		p.hint("git shepherd: %s", oneLine(warning))
	}
}

func itemLines(items []report.Removed) []line {
	var lines []line
	for _, item := range items {
		lines = append(lines, line{Row: item.Row})
	}
	return lines
}

func (p *program) printFailures(failures []report.Failed) {
	failed := group{title: "Failed, and kept", style: display.Red}
	for _, failure := range failures {
		failed.rows = append(failed.rows, row(failure.Row.Label, "", "", oneLine(failure.Error)))
	}
	p.printGroups(true, failed)
}

func (p *program) printReapSummary(reap *report.Reap, verb string, named bool) {
	var states []string
	for _, kept := range reap.Kept {
		states = append(states, strings.Replace(kept.State, report.Grace, "in grace", 1))
	}
	failed := ""
	if len(reap.Failed) > 0 {
		failed = fmt.Sprintf(", %d failed", len(reap.Failed))
	}
	p.out.Styled(display.Bold, "%s %d%s, kept %d%s.", verb, len(reap.Reaped), failed, len(reap.Kept), tally(states))
	p.printMoreWithHistory(reap.MoreWithHistory)
	if !named {
		p.printStoodIn(reap.Kept, "reap it")
	}
	if reap.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(reap.Run, reap.Remote))
	}
}

// printStoodIn points out the item that would have gone, had the user stood elsewhere.
func (p *program) printStoodIn(kept []report.Kept, advice string) {
	if i := slices.IndexFunc(kept, func(item report.Kept) bool { return item.Row.OnlyStoodIn }); i >= 0 {
		p.out.Line("%s is kept only because you are standing in its worktree; %s from another folder.",
			kept[i].Row.Label, advice)
	}
}
