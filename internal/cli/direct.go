package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// These serve the commands that do not call a use case yet.

// open finds the repository, and applies those of the sweep's flags that the command has.
func (p *program) open(c *cli.Context) (*session.Manager, error) {
	m, err := wiring.Open(c.Context, "")
	if err != nil {
		return nil, err
	}
	m.Sweeper.Progress, m.Provision.Say = p.progress.Set, p.hint
	if err := applyPolicyFlags(c, &m.Sweeper.Policy); err != nil {
		return nil, err
	}
	if c.Bool("fetch") && !c.IsSet("remote") {
		err = m.Fetch(c.Context, c.String("base"))
	}
	return m, err
}

func applyPolicyFlags(c *cli.Context, policy *sweep.Policy) (err error) {
	policy.Base = c.String("base")
	policy.IncludePushed, policy.IncludeUnpushed = c.Bool("include-pushed"), c.Bool("include-unpushed")
	policy.Protect = append(policy.Protect, c.StringSlice("protect")...)
	if c.IsSet("history") {
		policy.History = c.Bool("history")
	}
	if c.IsSet("grace") {
		if policy.Grace, err = sweep.ParseDuration(c.String("grace")); err != nil {
			return fmt.Errorf("--grace: %w", err)
		}
	}
	return nil
}

// label names an entry by what can be typed to mean it.
func label(e sweep.Entry) string {
	switch {
	case e.Session == nil:
		return e.Branch
	case e.Branch == "" || strings.Contains(e.Branch, e.Session.ID):
		return strings.TrimSpace(e.Session.ID + " " + e.Session.Name)
	}
	return e.Session.ID + " " + e.Branch
}

func (p *program) printHolds(e sweep.Entry, flags string) {
	p.out.Line("")
	if len(e.Holds) == 0 {
		p.out.Line("Nothing holds it: `git shepherd reap %s%s` removes it.", display.Quote(e.Name()), flags)
	}
	for _, hold := range e.Holds {
		p.out.Styled(display.Yellow, "%s: %s", hold.Code, hold.Detail)
		if hold.Code == sweep.CodeProtected || e.Session != nil || !e.Has(sweep.CodeProtected) { // no other remedy would free it
			p.out.Line("  to do: %s", hold.Remedy)
		}
	}
}

// startRequest reads start's flags. For --pr it also makes a branch, which a failed start must abandon.
func (p *program) startRequest(c *cli.Context, m *session.Manager, name string) (request fleet.StartRequest, checkout *pull.Checkout, err error) {
	err = override(c, &request)
	if request.Name = name; err != nil || !c.IsSet("pr") {
		return request, nil, err
	}
	number := pull.ParseNumber(c.String("pr"))
	switch {
	case number == 0:
		return request, nil, fmt.Errorf("--pr is %q; give the number of a pull request", c.String("pr"))
	case request.From != "" || request.Branch != "" || request.Here:
		return request, nil, errors.New("--pr takes the pull request's branch; leave out --from, --branch and --here")
	}
	p.progress.Set("fetching the pull request")
	if checkout, err = pull.CheckOut(c.Context, m, number); err == nil {
		request.Branch, request.Flags.Pull = checkout.Branch, checkout.Request
		request.Flags.Ready = request.Flags.AutoMerge
	}
	return request, checkout, err
}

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

func (p *program) enter(c *cli.Context, m *session.Manager, entry sweep.Entry, verb string, command []string) error {
	how, err := p.entering(c, verb, command)
	if err != nil {
		return err
	}
	entered, err := p.asCaller().Enter(c.Context, m, entry, how)
	if err != nil {
		return err
	}
	return p.leave(entered)
}

// refresh catches up with the remote. What was known before serves if that fails.
func (p *program) refresh(c *cli.Context, m *session.Manager) {
	p.progress.Set("asking the remote")
	if err := train.In(m).Refresh(c.Context); err != nil && !errors.Is(err, pull.ErrNoRemote) {
		p.complain(fmt.Errorf("the pull requests are as last seen: %w", err))
	}
}
