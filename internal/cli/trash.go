package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) trashCommand() *cli.Command {
	return &cli.Command{
		Name:      "trash",
		ArgsUsage: "[NAME]",
		Usage:     "list what can still be undone",
		Description: "With the name of a run, a session or a branch, it shows the commits and the saved files.\n\n" +
			"Example: git shepherd trash fix-login",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "forget", Usage: "delete `RUN` from the trash now, for good"},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask before a last copy goes"},
			remoteFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.trash,
	}
}

func (p *program) trash(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	full := c.Bool("full")
	request := app.TrashRequest{
		Caller: p.asCaller(),
		Name:   c.Args().First(),
		Remote: c.String("remote"),
		Forget: c.String("forget"),
	}
	if canAsk(c) && !c.Bool("yes") {
		request.Confirm = func(run report.TrashRun) bool {
			p.progress.Stop()
			p.printTrashContents(run, full)
			question := "This is the last copy of " + display.Few(run.LastCopies(), 3) + ". Delete it for good?"
			return p.confirm(c.Context, display.Safe(question), false)
		}
	}
	trash, err := app.Trash(c.Context, request)
	if err != nil {
		return err
	}
	return p.show(c, trash, func() { p.printTrash(request, trash, full) })
}

func (p *program) printTrash(request app.TrashRequest, trash *report.Trash, full bool) {
	if trash.Forgotten != nil {
		p.printGroups(full, forgottenGroup(*trash.Forgotten))
	}
	switch {
	case len(trash.Runs) == 0:
		p.out.Line("The trash is empty.")
	case request.Name != "":
		for _, run := range trash.Runs {
			p.printTrashContents(run, full)
		}
		p.out.Line("Undo: %s", report.UndoCommand(display.Quote(request.Name), request.Remote))
	default:
		var groups []group
		var bytes int64
		for _, run := range trash.Runs {
			groups = append(groups, runGroup(run))
			bytes += run.Bytes
		}
		p.printGroups(full, groups...)
		if request.Remote == "" {
			p.out.Line("Its files take %s. `git shepherd trash NAME` shows commits and files.", display.Size(bytes))
		}
		p.out.Line("Undo: %s [--only NAME]", report.UndoCommand("RUN", request.Remote))
	}
}

func runTitle(run report.TrashRun) string {
	if run.Error != "" {
		return run.Run
	}
	expires, _, _ := strings.Cut(run.Expires, "T")
	return fmt.Sprintf("%s: %s, kept until %s", run.Run, run.Action, expires)
}

func runGroup(run report.TrashRun) group {
	g := group{title: runTitle(run), style: display.Bold}
	if run.Error != "" {
		g.rows = append(g.rows, row("", "", "", run.Error))
	}
	for _, item := range run.Items {
		note := report.Short(item.Tip)
		switch {
		case item.Unproved:
			note += ", kept until it has landed"
		case item.Moved:
			note += ", where it was before the update"
		}
		g.rows = append(g.rows, row(item.Label(), "", trashedSize(item), note))
	}
	return g
}

func trashedSize(item report.TrashItem) string {
	if item.Bytes == 0 {
		return ""
	}
	return display.Size(item.Bytes)
}

func forgottenGroup(run report.TrashRun) group {
	g := group{title: "Forgot the run " + run.Run, style: display.Bold}
	for _, item := range run.Items {
		g.rows = append(g.rows, row(item.Label(), "", trashedSize(item), contentsSummary(item.Contents)))
	}
	return g
}

func contentsSummary(contents *report.TrashContents) string {
	summary := display.Count(len(contents.Commits), "commit")
	if len(contents.Files) > 0 {
		summary += ", and " + display.Few(contents.Files, 3)
	}
	if contents.LastCopy {
		summary += "; the last copy"
	}
	return summary
}

// printTrashContents prints each item of a run with its commits and files.
func (p *program) printTrashContents(run report.TrashRun, full bool) {
	p.out.Styled(display.Bold, "%s", runTitle(run))
	if run.Error != "" {
		p.out.Line("%s", run.Error)
	}
	for _, item := range run.Items {
		p.out.Line("%s: %s", item.Label(), contentsSummary(item.Contents))
		commits := group{title: "Commits that the base does not have"}
		for _, commit := range item.Contents.Commits {
			commits.rows = append(commits.rows, row(report.Short(commit.ID), "", "", commit.Subject))
		}
		files := group{title: "Saved files"}
		for _, name := range item.Contents.Files {
			files.rows = append(files.rows, row(name, "", "", ""))
		}
		p.out.Line("")
		p.printGroups(full, commits)
		p.printGroups(full, files)
	}
}
