package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) reapCommand() *cli.Command {
	return &cli.Command{
		Name: "reap", ArgsUsage: "[NAME…]",
		Usage: "remove the sessions and branches that are spent, with an undo",
		Description: "It removes what `list` calls reapable. It exits with 1 if an item fails, or if a named one is kept.\n\n" +
			"Example: git shepherd reap --fetch --history --dry-run",
		Flags:  planFlags(dryRunFlag(), remoteFlag(), &cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, Usage: "pick from the plan"}),
		Action: p.reap,
	}
}

func (p *program) reap(c *cli.Context) error {
	names, remote, dryRun := c.Args().Slice(), c.String("remote"), c.Bool("dry-run")
	if remote != "" && (c.Bool("include-pushed") || c.Bool("include-unpushed")) {
		return errors.New("on a remote only proved branches are deleted; leave out --include-pushed and --include-unpushed")
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	if c.Bool("interactive") {
		if names, err = p.pickToReap(c, m, names); err != nil {
			return err
		}
	}
	outcome, err := m.Reap(c.Context, remote, dryRun, names...)
	if err != nil {
		return err
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" && remote != "" {
		if err := report.AppendSummary(path, outcome, dryRun, remote); err != nil {
			outcome.Warnings = append(outcome.Warnings, fmt.Errorf("write the job's summary: %w", err))
		}
	}
	verb := "Reaped"
	if dryRun {
		verb = "Would reap"
	}
	return p.showOutcome(c, outcome, verb)
}

// showOutcome reports a reap or a discard.
func (p *program) showOutcome(c *cli.Context, o sweep.Outcome, verb string) error {
	named := c.Args().Present() || c.Bool("interactive")
	err := p.show(c, report.NewReap(o, c.Bool("dry-run"), c.String("remote")), func() {
		failed := group{title: "Failed, and kept", style: display.Red}
		for _, failure := range o.Failed {
			failed.rows = append(failed.rows, row(label(failure.Entry), "", "", strings.ReplaceAll(failure.Err.Error(), "\n", "; ")))
		}
		p.printGroups(c.Bool("full") || c.Bool("dry-run"), entryGroup(verb, display.Green, o.Reaped, nil))
		if c.IsSet("remote") && !named {
			p.printGroups(c.Bool("full"), entryGroup("Kept", display.Yellow, o.Kept, nil))
		}
		p.printGroups(true, failed)
		if named {
			for _, e := range o.Kept {
				p.out.Styled(display.Bold, "Kept %s", label(e))
				p.printHolds(e, "")
				p.out.Line("")
			}
		}
		p.printSummary(c, o, verb)
	})
	for _, warning := range o.Warnings {
		p.complain(warning)
	}
	return answer(len(o.Failed) == 0 && (!named || len(o.Kept) == 0), err)
}

func (p *program) printSummary(c *cli.Context, o sweep.Outcome, verb string) {
	var states []string
	for _, e := range o.Kept {
		states = append(states, strings.Replace(string(e.State), "grace", "in grace", 1))
	}
	failed := ""
	if len(o.Failed) > 0 {
		failed = fmt.Sprintf(", %d failed", len(o.Failed))
	}
	p.out.Styled(display.Bold, "%s %d%s, kept %d%s.", verb, len(o.Reaped), failed, len(o.Kept), tally(states))
	if o.MoreWithHistory > 0 {
		p.out.Line("--history would reap %d more: landed, but changed since.", o.MoreWithHistory)
	}
	if i := slices.IndexFunc(o.Kept, func(e sweep.Entry) bool { return len(e.Holds) == 1 && e.Has(sweep.CodeCurrent) }); i >= 0 && !c.Args().Present() {
		p.out.Line("%s is kept only because you are standing in its worktree; reap it from another folder.", label(o.Kept[i]))
	}
	if o.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(o.Run, c.String("remote")))
	}
}
