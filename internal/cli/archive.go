package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) leftoversCommand() *cli.Command {
	return &cli.Command{
		Name:        "leftovers",
		ArgsUsage:   "[SESSION]",
		Usage:       "list the processes and ports that would outlive a session",
		Description: "Example: git shepherd leftovers login-bug",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      p.onSession(p.leftovers),
	}
}

func (p *program) leftovers(c *cli.Context, session app.SessionRequest) error {
	found, err := app.Leftovers(c.Context, session)
	if err != nil {
		return err
	}
	return p.show(c, found, func() {
		if len(found.Leftovers) == 0 {
			p.out.Line("Session %s has no leftovers.", found.ID)
			return
		}
		var rows [][]display.Cell
		for _, leftover := range found.Leftovers {
			ports := strings.Trim(fmt.Sprint(leftover.Ports), "[]")
			rows = append(rows, []display.Cell{{Text: leftover.Key}, {Text: leftover.Name}, {Text: "port " + ports}})
		}
		p.out.Table(rows).Print(rows...)
		p.hint("End those you choose with `git shepherd archive %s --kill KEY`.", found.ID)
	})
}

func (p *program) archiveCommand() *cli.Command {
	return &cli.Command{
		Name:      "archive",
		ArgsUsage: "[SESSION…]",
		Usage:     "stop a session's agent, close its pane, release it and reap it",
		Description: "Work that is not safe holds the session, as in any sweep. " +
			"It exits with 1 if a session is kept or fails.\n\n" +
			"Example: git shepherd archive --landed --fetch",
		Flags: planFlags(
			&cli.StringSliceFlag{
				Name:  "kill",
				Usage: "first end the leftover with this `KEY`, which the leftovers command lists",
			},
			&cli.BoolFlag{Name: "discard", Usage: "send work that is not safe to the trash, with an undo"},
			&cli.BoolFlag{
				Name:  "landed",
				Usage: "take every session whose work has landed, and end all their leftovers",
			},
		),
		Action: p.archive,
	}
}

func (p *program) archive(c *cli.Context) error {
	request := app.ArchiveRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Kill:        c.StringSlice("kill"),
		Discard:     c.Bool("discard"),
		Landed:      c.Bool("landed"),
	}
	for _, arg := range c.Args().Slice() {
		// After --kill KEY come more keys. No session's name or branch has a colon.
		if c.IsSet("kill") && strings.Contains(arg, ":") {
			request.Kill = append(request.Kill, arg)
		} else {
			request.Sessions = append(request.Sessions, arg)
		}
	}
	archived, err := app.Archive(c.Context, request)
	if err != nil {
		return err
	}
	err = p.show(c, archived, func() {
		p.printArchived(archived, "Archived")
		ended := display.Count(len(archived.Ended), "leftover")
		p.out.Styled(display.Bold, "Archived %d, kept %d, failed %d; ended %s.",
			len(archived.Reaped), len(archived.Kept), len(archived.Failed), ended)
	})
	return answer(archived.AllDone(), err)
}

func (p *program) printArchived(archived *report.Archive, verb string) {
	for _, leftover := range archived.Ended {
		p.out.Line("Ended %s (%s).", leftover.Name, leftover.Key)
	}
	for _, key := range archived.Unmatched {
		p.out.Line("Ended nothing for %s: it is no leftover of this session now.", key)
	}
	for _, note := range archived.Notes {
		p.out.Line("%s", note)
	}
	for _, item := range archived.Reaped {
		p.out.Line("%s %s.", verb, item.Row.Label)
	}
	for _, kept := range archived.Kept {
		p.printKept(kept)
	}
	for _, name := range archived.HeldByServers {
		p.hint("`git shepherd leftovers %s` lists the servers that --kill can end.", name)
	}
	for _, failure := range archived.Failed {
		p.out.Line("Failed %s: %s", failure.Row.Label, oneLine(failure.Error))
	}
	p.warn(archived.Warnings)
	if archived.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(archived.Run, ""))
	}
}
