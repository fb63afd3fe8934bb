package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

type planAction func(*cli.Context, *gate.Gate, *fleet.Seat) error

func (p *program) planCommand() *cli.Command {
	sub := func(name, usage, description string, act planAction, flags ...cli.Flag) *cli.Command {
		return &cli.Command{Name: name, ArgsUsage: "[SESSION]", Usage: usage, Description: description, Flags: append(flags, jsonFlag()), Action: p.onPlan(act)}
	}
	hashFlag := func() cli.Flag {
		return &cli.StringFlag{Name: "hash", Usage: "refuse unless the plan is still the one that show printed with `HASH`"}
	}
	return &cli.Command{
		Name:        "plan",
		Usage:       "review the plan of a session that was started with --plan, and release it",
		Description: "Example: git shepherd plan show login-bug",
		Subcommands: []*cli.Command{
			sub("show", "print a session's plan, and where it stands", "Example: git shepherd plan show login-bug", nil),
			sub("approve", "approve the plan as it is now; an edit withdraws that", "Example: git shepherd plan approve login-bug",
				func(c *cli.Context, g *gate.Gate, s *fleet.Seat) error {
					return g.Approve(c.Context, s, c.String("hash"))
				}, hashFlag()),
			sub("reject", "send the agent a comment, and have it plan again", "Example: git shepherd plan reject login-bug --comment 'Leave the schema alone.'",
				func(c *cli.Context, g *gate.Gate, s *fleet.Seat) error {
					return g.Reject(c.Context, s, c.String("hash"), c.String("comment"))
				}, &cli.StringFlag{Name: "comment", Usage: "say in `TEXT` what is to change"}, hashFlag()),
			sub("review", "have the command in shepherd.planReviewer approve or reject the plan",
				"It exits with 1 unless the plan is then approved.\n\nExample: git shepherd plan review login-bug",
				func(c *cli.Context, g *gate.Gate, s *fleet.Seat) error {
					p.progress.Set("waiting for the reviewer")
					return g.Review(c.Context, s, c.Bool("force"))
				}, &cli.BoolFlag{Name: "force", Usage: "act even on a plan that has a verdict, or has stalled"}),
			sub("go", "tell the agent to carry out its approved plan",
				"If the message is not delivered, it exits with 1, and the session is still planning.\n\nExample: git shepherd plan go login-bug",
				func(c *cli.Context, g *gate.Gate, s *fleet.Seat) error { return g.Go(c.Context, s) }),
		},
	}
}

// onPlan makes an action that does act, if that is not nil, and then shows where the plan stands.
func (p *program) onPlan(act planAction) cli.ActionFunc {
	return p.onSeat(func(c *cli.Context, f *fleet.Fleet, seat *fleet.Seat) error {
		g, err := gate.New(c.Context, f)
		if err == nil && act != nil {
			err = act(c, g, seat)
		}
		undelivered := err
		if err != nil && !errors.Is(err, gate.ErrNotDelivered) {
			return err
		}
		plan, err := g.Show(seat)
		if err != nil {
			return err
		}
		refused := c.Command.Name == "review" && plan.Status != gate.Approved && plan.Status != gate.Executing
		return answer(undelivered == nil && !refused, p.show(c, report.NewPlan(seat, plan, undelivered), func() {
			if act == nil && plan.Text != "" {
				fmt.Fprintln(p.out, display.SafeLines(plan.Text)+"\n")
			}
			p.printStanding(seat, plan, c.Command.Name != "reject")
			if undelivered != nil {
				p.out.Line("%s: %v", seat.Label(), undelivered)
			}
		}))
	})
}

func (p *program) printStanding(seat *fleet.Seat, plan gate.Plan, withComment bool) {
	if plan.Comment != "" && withComment {
		fmt.Fprintln(p.out, "The last review:\n"+display.SafeLines(plan.Comment)+"\n")
	}
	standing := map[gate.Status]string{
		gate.Missing: "no plan yet in " + plan.Path, gate.Unreviewed: "its plan waits for a review", gate.Approved: "its plan is approved",
		gate.Edited: "its plan was edited after its approval, which withdrew that", gate.Rejected: "its plan is rejected",
		gate.Stalled: "the reviewer has had its rounds; the decision is yours", gate.Executing: "executing",
	}
	p.out.Styled(display.Bold, "%s: %s", seat.Label(), standing[plan.Status])
	switch plan.Status {
	case gate.Unreviewed, gate.Edited, gate.Stalled:
		p.hint("Next: `git shepherd plan approve %s --hash %.12s`, or `git shepherd plan reject %[1]s --comment TEXT`.", seat.ID(), plan.Hash)
	case gate.Approved:
		p.hint("Next: `git shepherd plan go %s`.", seat.ID())
	}
}
