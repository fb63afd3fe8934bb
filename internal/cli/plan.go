package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) planCommand() *cli.Command {
	return &cli.Command{
		Name:        "plan",
		Usage:       "review the plan of a session that was started with --plan, and release it",
		Description: "Example: git shepherd plan show login-bug",
		Subcommands: []*cli.Command{{
			Name: "show", ArgsUsage: "[SESSION]",
			Usage:       "print a session's plan, and where it stands",
			Description: "Example: git shepherd plan show login-bug",
			Flags:       []cli.Flag{jsonFlag()},
			Action:      p.planAction(app.ShowPlan),
		}, {
			Name: "approve", ArgsUsage: "[SESSION]",
			Usage:       "approve the plan as it is now; an edit withdraws that",
			Description: "Example: git shepherd plan approve login-bug",
			Flags:       []cli.Flag{hashFlag(), jsonFlag()},
			Action:      p.planAction(app.ApprovePlan),
		}, {
			Name: "reject", ArgsUsage: "[SESSION]",
			Usage:       "send the agent a comment, and have it plan again",
			Description: "Example: git shepherd plan reject login-bug --comment 'Leave the schema alone.'",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "comment", Usage: "say in `TEXT` what is to change"},
				hashFlag(), jsonFlag(),
			},
			Action: p.planAction(app.RejectPlan),
		}, {
			Name: "review", ArgsUsage: "[SESSION]",
			Usage: "have the command in shepherd.planReviewer approve or reject the plan",
			Description: "It exits with 1 unless the plan is then approved.\n\n" +
				"Example: git shepherd plan review login-bug",
			Flags: []cli.Flag{
				&cli.BoolFlag{Name: "force", Usage: "act even on a plan that has a verdict, or has stalled"},
				jsonFlag(),
			},
			Action: p.planAction(app.ReviewPlan),
		}, {
			Name: "go", ArgsUsage: "[SESSION]",
			Usage: "tell the agent to carry out its approved plan",
			Description: "If the message is not delivered, it exits with 1, and the session is still planning.\n\n" +
				"Example: git shepherd plan go login-bug",
			Flags:  []cli.Flag{jsonFlag()},
			Action: p.planAction(app.ExecutePlan),
		}},
	}
}

func hashFlag() cli.Flag {
	return &cli.StringFlag{Name: "hash", Usage: "refuse unless the plan is still the one that show printed with `HASH`"}
}

// planAction runs one of the plan's use cases, and shows where the plan then stands.
func (p *program) planAction(useCase func(context.Context, app.PlanRequest) (*report.Plan, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := atMost(c, 1); err != nil {
			return err
		}
		plan, err := useCase(c.Context, app.PlanRequest{
			Caller:  p.asCaller(),
			Session: c.Args().First(),
			Hash:    c.String("hash"),
			Comment: c.String("comment"),
			Force:   c.Bool("force"),
		})
		if err != nil {
			return err
		}
		approved := plan.Status == report.PlanApproved || plan.Status == report.PlanExecuting
		refused := c.Command.Name == "review" && !approved
		return answer(plan.Error == "" && !refused, p.show(c, plan, func() { p.printGatedPlan(plan, c.Command.Name) }))
	}
}

func (p *program) printGatedPlan(plan *report.Plan, command string) {
	if command == "show" && plan.Text != "" {
		fmt.Fprintln(p.out, display.SafeLines(plan.Text)+"\n")
	}
	if command != "reject" && plan.Comment != "" {
		fmt.Fprintln(p.out, "The last review:\n"+display.SafeLines(plan.Comment)+"\n")
	}
	label := cmp.Or(plan.Name, plan.ID)
	p.out.Styled(display.Bold, "%s: %s", label, planStanding(plan))
	switch plan.Status {
	case report.PlanUnreviewed, report.PlanEdited, report.PlanStalled:
		p.hint("Next: `git shepherd plan approve %s --hash %.12s`, or `git shepherd plan reject %[1]s --comment TEXT`.",
			plan.ID, plan.Hash)
	case report.PlanApproved:
		p.hint("Next: `git shepherd plan go %s`.", plan.ID)
	}
	if plan.Error != "" {
		p.out.Line("%s: %s", label, plan.Error)
	}
}

func planStanding(plan *report.Plan) string {
	return map[report.PlanStatus]string{
		report.PlanMissing:    "no plan yet in " + plan.Path,
		report.PlanUnreviewed: "its plan waits for a review",
		report.PlanApproved:   "its plan is approved",
		report.PlanEdited:     "its plan was edited after its approval, which withdrew that",
		report.PlanRejected:   "its plan is rejected",
		report.PlanStalled:    "the reviewer has had its rounds; the decision is yours",
		report.PlanExecuting:  "executing",
	}[plan.Status]
}
