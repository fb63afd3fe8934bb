package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// holderPID returns the process that holds the lease at first.
func holderPID(c *cli.Context, command []string) (int, error) {
	switch {
	case c.IsSet("pid") && len(command) > 0:
		return 0, errors.New("a command is its session's holder, so it cannot have --pid; pass one of them")
	case c.IsSet("pid") && c.Int("pid") <= 0:
		return 0, errors.New("--pid must be above 0; give the pid of a running process")
	case len(command) > 0:
		return os.Getpid(), session.CheckCommand(command)
	}
	return c.Int("pid"), nil
}

// enter reports a session that is ready, and runs its command if it has one.
func (p *program) enter(c *cli.Context, m *session.Manager, entry sweep.Entry, verb string, command []string) error {
	err := p.show(c, report.NewSession(entry), func() {
		out := p.out
		if len(command) > 0 {
			out = p.hints // the standard output is the command's
		}
		out.Line("%s session %s on %s, in %s", verb, entry.Session.ID, entry.Branch, entry.Worktree)
		if len(command) == 0 && p.caller.Present() {
			if err := p.moveTo(m, entry); err != nil {
				p.complain(err)
			}
			p.hint("You are there now. When it is finished, `git shepherd release %s`.", entry.Session.ID)
		} else if len(command) == 0 {
			p.hint("Work there with `cd %s`. When it is finished, `git shepherd release %s`.", display.Quote(entry.Worktree), entry.Session.ID)
		}
	})
	if err = errors.Join(err, p.flush()); err != nil {
		return err
	}
	if unready := m.Provision.Unready(entry.Session.ID); unready != nil && c.Command.Name != "start" {
		p.complain(unready)
	} else if unready != nil {
		if len(command) > 0 {
			p.hint("The command has not run. After the set-up, `git shepherd resume %s -- %s`.", entry.Session.ID, display.Quote(command...))
		}
		return exitNo // Start has said why
	}
	if len(command) == 0 {
		return nil
	}
	m.Sweeper.Progress = nil
	code, err := m.Run(c.Context, entry, command)
	switch {
	case errors.Is(err, session.ErrNotRun):
		return err
	case err != nil:
		p.complain(err)
	case code == 0:
		p.hint("Released session %s.", entry.Session.ID)
	default:
		p.hint("Session %s is kept, since its command exited with %d. Go on with `git shepherd resume %[1]s -- COMMAND`.", entry.Session.ID, code)
	}
	return exitCode(code)
}
