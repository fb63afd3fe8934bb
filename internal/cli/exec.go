package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) execCommand() *cli.Command {
	return &cli.Command{
		Name: "exec", ArgsUsage: "[SESSION…] -- COMMAND…",
		Usage: "run a command in sessions' worktrees, one after another",
		Description: "It leaves the leases alone. For one session it exits as the command does; for several, with 1 if any failed.\n\n" +
			"Example: git shepherd exec --all -- git status --short",
		Flags:  []cli.Flag{allFlag()},
		Action: p.exec,
	}
}

func (p *program) exec(c *cli.Context) error {
	words := c.Args().Slice()
	names, command := words[:len(words)-p.afterDashes], words[len(words)-p.afterDashes:]
	if len(command) == 0 {
		return errors.New("name a command after --, as in `git shepherd exec --all -- git status`")
	}
	if err := session.CheckCommand(command); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	entries, err := m.Select(c.Context, c.Bool("all"), names...)
	if err != nil {
		return err
	}
	if c.Bool("all") || len(entries) > 1 {
		return p.execInEach(c.Context, m, entries, command)
	}
	code, err := m.Exec(entries[0], command)
	if err != nil {
		return err
	}
	return exitCode(code)
}

func (p *program) execInEach(ctx context.Context, m *session.Manager, entries []sweep.Entry, command []string) error {
	var failed []string
	for _, entry := range entries {
		p.hints.Styled(display.Bold, "== %s", label(entry))
		if err := errors.Join(p.flush(), context.Cause(ctx)); err != nil {
			return err
		}
		code, err := m.Exec(entry, command)
		if err != nil {
			p.complain(err)
		}
		if code != 0 || err != nil {
			failed = append(failed, entry.Name())
		}
	}
	if len(entries) == 0 {
		p.hint("No session has a worktree.")
	} else if len(failed) > 0 {
		p.hint("It failed in %d of %d: %s.", len(failed), len(entries), display.Few(failed, 10))
	}
	return answer(len(failed) == 0, nil)
}
