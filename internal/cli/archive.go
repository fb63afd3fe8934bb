package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) leftoversCommand() *cli.Command {
	return &cli.Command{
		Name: "leftovers", ArgsUsage: "[SESSION]",
		Usage:       "list the processes and ports that would outlive a session",
		Description: "Example: git shepherd leftovers login-bug",
		Flags:       []cli.Flag{jsonFlag()},
		Action: p.onSeat(func(c *cli.Context, _ *fleet.Fleet, seat *fleet.Seat) error {
			found, err := seat.Leftovers(c.Context)
			if err != nil {
				return err
			}
			return p.show(c, report.NewLeftovers(seat, found), func() {
				var rows [][]display.Cell
				for _, l := range found {
					rows = append(rows, []display.Cell{{Text: l.Key}, {Text: l.Name}, {Text: "port " + strings.Trim(fmt.Sprint(l.Ports), "[]")}})
				}
				if p.out.Table(rows).Print(rows...); len(found) == 0 {
					p.out.Line("Session %s has no leftovers.", seat.ID())
				} else {
					p.hint("End those you choose with `git shepherd archive %s --kill KEY`.", seat.ID())
				}
			})
		}),
	}
}

func (p *program) archiveCommand() *cli.Command {
	return &cli.Command{
		Name: "archive", ArgsUsage: "[SESSION…]",
		Usage: "stop a session's agent, close its pane, release it and reap it",
		Description: "Work that is not safe holds the session, as in any sweep. It exits with 1 if a session is kept or fails.\n\n" +
			"Example: git shepherd archive --landed --fetch",
		Flags: planFlags(
			&cli.StringSliceFlag{Name: "kill", Usage: "first end the leftover with this `KEY`, which the leftovers command lists"},
			&cli.BoolFlag{Name: "discard", Usage: "send work that is not safe to the trash, with an undo"},
			&cli.BoolFlag{Name: "landed", Usage: "take every session whose work has landed, and end all their leftovers"}),
		Action: p.archive,
	}
}

func (p *program) archive(c *cli.Context) error {
	opts := fleet.ArchiveOptions{Kill: c.StringSlice("kill"), Discard: c.Bool("discard")}
	var names []string
	for _, arg := range c.Args().Slice() {
		// After --kill KEY come more keys. No session's name or branch has a colon.
		if c.IsSet("kill") && strings.Contains(arg, ":") {
			opts.Kill = append(opts.Kill, arg)
		} else {
			names = append(names, arg)
		}
	}
	if c.Bool("landed") && (len(names) > 0 || opts.Discard || opts.Kill != nil) {
		return errors.New("--landed chooses the sessions and ends their leftovers; leave out the names, --kill and --discard")
	}
	f, err := p.openFleet(c)
	if err != nil {
		return err
	}
	if c.Bool("fetch") {
		p.refresh(c, f.Manager)
	}
	p.progress.Set("archiving")
	var archived fleet.Archived
	if c.Bool("landed") {
		archived, err = f.ArchiveLanded(c.Context)
	} else {
		var seats []*fleet.Seat
		if seats, err = f.Named(c.Context, names...); err == nil {
			archived, err = f.Archive(c.Context, seats, opts)
		}
	}
	if err != nil {
		return err
	}
	return answer(len(archived.Kept)+len(archived.Failed)+len(archived.Unmatched) == 0, p.show(c, report.NewArchive(archived), func() {
		p.printArchived(archived, "Archived")
		p.out.Styled(display.Bold, "Archived %d, kept %d, failed %d; ended %s.",
			len(archived.Reaped), len(archived.Kept), len(archived.Failed), display.Count(len(archived.Ended), "leftover"))
	}))
}

func (p *program) printArchived(archived fleet.Archived, verb string) {
	for _, l := range archived.Ended {
		p.out.Line("Ended %s (%s).", l.Name, l.Key)
	}
	for _, key := range archived.Unmatched {
		p.out.Line("Ended nothing for %s: it is no leftover of this session now.", key)
	}
	for _, note := range archived.Notes {
		p.out.Line("%s", note)
	}
	for _, e := range archived.Reaped {
		p.out.Line("%s %s.", verb, label(e))
	}
	for _, e := range archived.Kept {
		p.out.Styled(display.Bold, "Kept %s", label(e))
		if p.printHolds(e, ""); e.Has(sweep.CodeProcess) && !e.Has(sweep.CodeHolder) {
			p.hint("`git shepherd leftovers %s` lists the servers that --kill can end.", e.Name())
		}
	}
	for _, failure := range archived.Failed {
		p.out.Line("Failed %s: %s", label(failure.Entry), strings.ReplaceAll(failure.Err.Error(), "\n", "; "))
	}
	for _, warning := range archived.Warnings {
		p.complain(warning)
	}
	if archived.Run != "" {
		p.out.Line("Undo: %s", report.UndoCommand(archived.Run, ""))
	}
}
