package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) execCommand() *cli.Command {
	return &cli.Command{
		Name: "exec", ArgsUsage: "[SESSION…] -- COMMAND…",
		Usage: "run a command in sessions' worktrees, one after another",
		Description: "It leaves the leases alone. " +
			"For one session it exits as the command does; for several, with 1 if any failed.\n\n" +
			"Example: git shepherd exec --all -- git status --short",
		Flags:  []cli.Flag{allFlag()},
		Action: p.exec,
	}
}

func (p *program) exec(c *cli.Context) error {
	names, command := p.splitAtDashes(c)
	if len(command) == 0 {
		return errors.New("name a command after --, as in `git shepherd exec --all -- git status`")
	}
	ran, err := app.Exec(c.Context, app.ExecRequest{
		Caller:   p.asCaller(),
		Sessions: names,
		All:      c.Bool("all"),
		Command:  command,
		Before: func(label string) error {
			p.hints.Styled(display.Bold, "== %s", label)
			return p.flush()
		},
	})
	if err != nil {
		return err
	}
	if ran.Sessions == 0 {
		p.hint("No session has a worktree.")
	}
	if len(ran.Failed) > 0 {
		p.hint("It failed in %d of %d: %s.", len(ran.Failed), ran.Sessions, display.Few(ran.Failed, 10))
	}
	return exitCode(ran.ExitCode)
}
