package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

func (p *program) startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", ArgsUsage: "[NAME] [-- COMMAND…]",
		Usage: "give a task an ID, a branch, a worktree and a lease",
		Description: "With a command, runs it in the worktree, and releases the session if it exits with 0.\n\n" +
			"With --agent, starts that agent in a herdr pane and gives it the prompt; what follows -- goes to the agent.\n\n" +
			"Example: git shepherd start fix-login -- claude\n" +
			"Example: git shepherd start --agent claude --prompt 'Fix the login bug'",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "start at `REF` or at a session's tip (default: the base)"},
			&cli.StringFlag{Name: "branch", Usage: "take the existing `BRANCH`"},
			&cli.StringFlag{Name: "pr", Usage: "fetch the pull request with this `NUMBER`, and take its branch"},
			baseFlag(), fetchFlag(), pidFlag(), jsonFlag(),
		}, taskFlags(), gateFlags(), []cli.Flag{&cli.BoolFlag{Name: "auto", Usage: "plan first, and go on as soon as the plan is approved"}}),
		Action: p.start,
	}
}

func (p *program) start(c *cli.Context) error {
	name, command, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	if c.IsSet("agent") {
		return p.startAgent(c, name, command)
	}
	if err := refuseTaskFlags(c); err != nil {
		return err
	}
	pid, err := holderPID(c, command)
	if err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	request, checkout, err := p.startRequest(c, m, name)
	if err != nil {
		return err
	}
	request.PID = pid
	p.progress.Set("making the worktree")
	started, err := m.Start(c.Context, request.StartRequest)
	if err != nil {
		return errors.Join(err, checkout.Abandon(c.Context))
	}
	abandon := func(cause error) error {
		return errors.Join(cause, started.Abandon(c.Context), checkout.Abandon(c.Context))
	}
	if request.Flags != (ledger.Flags{}) {
		if err := fleet.SetFlags(c.Context, m, started.Entry, request.Flags); err != nil {
			return abandon(err)
		}
	}
	if request.Flags.Plan.Phase != "" {
		p.hint("Its plan goes in %s, at the top of its worktree.", fleet.PlanName)
	}
	m.Sweeper.Policy.Base = "" // --base was this session's, not the sweep's
	p.relay(hooks.AfterStart(c.Context, m, started.Session.ID))
	err = p.enter(c, m, started.Entry, "Started", command)
	if errors.Is(err, session.ErrNotRun) {
		return abandon(err)
	}
	return err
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
