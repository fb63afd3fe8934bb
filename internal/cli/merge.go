package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) mergeCommand() *cli.Command {
	return &cli.Command{
		Name: "merge", ArgsUsage: "[SESSION|BRANCH…]",
		Usage: "squash sessions into the local base, check each result, and remove them",
		Description: "Each is merged in turn, and lands only if shepherd.check passes on the result. " +
			"A conflict, a failed check or\nuncommitted work stops that session with nothing changed, " +
			"and the command exits with 1. The default is this session.\n\n" +
			"Example: git shepherd merge fix-login add-search --push",
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "message", Aliases: []string{"m"},
				Usage: "give the commit the message `TEXT` (default: from the session's commits)",
			},
			&cli.BoolFlag{Name: "rebase", Usage: "keep the commits apart, in place of squashing them"},
			&cli.BoolFlag{Name: "push", Usage: "also push the base; a refusal stops the session"},
			&cli.BoolFlag{Name: "keep", Usage: "leave the sessions in place"},
			baseFlag(), fetchFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.merge,
	}
}

func (p *program) merge(c *cli.Context) error {
	request := app.MergeRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Names:       c.Args().Slice(),
		Rebase:      c.Bool("rebase"),
		Message:     c.String("message"),
		Push:        c.Bool("push"),
		Keep:        c.Bool("keep"),
		Exiting:     true,
	}
	if p.caller.Present() {
		request.MoveShell = func(dir string) error { return p.caller.Move(dir, "", 0) }
	}
	merge, err := app.Merge(c.Context, request)
	if err != nil {
		return err
	}
	err = p.show(c, merge, func() { p.printMerge(merge, c.Bool("full")) })
	p.warn(merge.Warnings)
	return answer(len(merge.Stopped) == 0 && len(merge.Failed) == 0, err)
}

func (p *program) printMerge(merge *report.Merge, full bool) {
	for _, merged := range merge.Merged {
		p.out.Styled(display.Green, "%s", mergedInWords(merged))
	}
	for _, kept := range merge.Kept {
		p.printKeptAfterMerge(kept, merge.ChangedByHooks(kept.Branch))
	}
	p.printFailures(merge.Failed)
	if merge.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(merge.Run, ""))
	}
	for _, stopped := range merge.Stopped {
		p.printStopped(stopped, full)
	}
	if len(merge.Merged) == 0 {
		return
	}
	if last := merge.Merged[len(merge.Merged)-1]; last.Remote != "" && !last.Pushed {
		p.hint("Next: git push %s %s", display.Quote(last.Remote), display.Refspec(last.Base))
	}
}

func mergedInWords(merged report.MergedWork) string {
	commit := report.Short(merged.Commit)
	text := "Merged " + merged.Label + " into " + merged.Base + " as " + commit
	if merged.Already {
		text = merged.Base + " already has " + merged.Label + ", as " + commit
	}
	if merged.Pushed {
		text += ", and " + merged.Remote + " has it"
	}
	if merged.Removed {
		return text + ". Removed it."
	}
	return text + "."
}

func (p *program) printKeptAfterMerge(kept report.Kept, changedByHooks []string) {
	name := display.Quote(kept.Row.Name)
	if len(changedByHooks) > 0 && !kept.Row.OnlyStoodIn {
		p.out.Line("Kept %s, since a commit hook changed %s, and so the base lacks its exact work.",
			kept.Row.Label, display.Few(changedByHooks, shownPaths))
		p.out.Line("  to do: if the hook's changes are right, `git shepherd discard %s`", name)
		return
	}
	again := "`git shepherd merge " + name + "`"
	if kept.Row.OnlyStoodIn {
		p.out.Line("Kept %s, since you are standing in its worktree. From another folder, %s removes it.",
			kept.Row.Label, again)
		p.hint("To have the shell moved out for you, %s.", shellAdvice())
		return
	}
	p.out.Line("Kept %s. Once nothing holds it, %s removes it.", kept.Row.Label, again)
	p.printRemedies(kept.Holds)
}

func (p *program) printStopped(stopped report.Stopped, full bool) {
	const foldedPaths = 10
	p.out.Styled(display.Red, "Stopped %s: %s", stopped.Label, oneLine(stopped.Detail))
	paths := stopped.Paths
	if !full {
		paths = paths[:min(len(paths), foldedPaths)]
	}
	for _, path := range paths {
		p.out.Line("  %s", path)
	}
	if more := len(stopped.Paths) - len(paths); more > 0 {
		p.out.Styled(display.Faint, "  … %d more (--full shows them)", more)
	}
	for line := range strings.Lines(ansi.Strip(stopped.Output)) {
		p.out.Line("  | %s", strings.TrimRight(line, "\r\n"))
	}
	p.out.Line("  to do: %s", stopped.Remedy)
}
