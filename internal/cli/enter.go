package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// entering reads who will work in a session. The session is shown, under the verb, before its command runs.
func (p *program) entering(c *cli.Context, verb string, command []string) (app.Entering, error) {
	if c.IsSet("pid") && c.Int("pid") <= 0 {
		return app.Entering{}, errors.New("--pid must be above 0; give the pid of a running process")
	}
	ready := func(entered *report.Entered) error {
		err := p.show(c, entered, func() { p.printEntered(c.Context, entered, verb, len(command) > 0) })
		// A start has told of its own set-up's failure already.
		if entered.SetUpFailure != "" && c.Command.Name != "start" {
			p.warn([]string{entered.SetUpFailure})
		}
		return errors.Join(err, p.flush())
	}
	return app.Entering{PID: c.Int("pid"), Command: command, Ready: ready}, nil
}

func (p *program) printEntered(ctx context.Context, entered *report.Entered, verb string, hasCommand bool) {
	if entered.Agent != nil {
		p.printAgent(verb, entered)
		return
	}
	announcement := fmt.Sprintf("%s session %s on %s, in %s", verb, entered.ID, entered.Branch, entered.Worktree)
	if hasCommand {
		p.hint("%s", announcement) // The standard output is the command's.
		return
	}
	p.out.Line("%s", announcement)
	finish := fmt.Sprintf("To finish, `git shepherd merge %s`, or open a pull request.", entered.ID)
	if !p.caller.Present() {
		p.hint("Work there with `cd %s`. %s", display.Quote(entered.Worktree), finish)
		return
	}
	if err := p.moveTo(ctx, entered.Named); err != nil {
		p.complain(err)
	}
	p.hint("You are there now. %s", finish)
}

// leave says what became of a session whose command has ended, and exits as the command did.
func (p *program) leave(entered *report.Entered) error {
	switch {
	case entered.Released:
		p.hint("Released session %s.", entered.ID)
	case entered.ExitCode != 0:
		p.hint("Session %s is kept, since its command exited with %d. "+
			"Go on with `git shepherd resume %[1]s -- COMMAND`.", entered.ID, entered.ExitCode)
	}
	return exitCode(entered.ExitCode)
}
