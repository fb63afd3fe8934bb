package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// taskFlags describe an agent's task, for start and relaunch.
func taskFlags() []cli.Flag {
	return promptFlags(
		agentFlag(),
		modelFlag(),
		&cli.StringSliceFlag{Name: "image", Usage: "attach the PNG, JPEG, GIF or WebP image in `FILE`; up to 10 times"},
		&cli.StringFlag{Name: "issue", Usage: "add `TEXT` about the issue to the prompt"},
		&cli.StringFlag{
			Name:  "role",
			Usage: "give it the `ROLE` orchestrator or operator, which no agent's down stops",
		},
		&cli.BoolFlag{Name: "here", Usage: "work in the main checkout, with no branch or worktree of its own"},
	)
}

// gateFlags say how a session goes from its plan to its merge, with or without an agent.
func gateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "plan", Usage: "have it write a plan first, and wait until that is approved"},
		&cli.BoolFlag{Name: "auto-merge", Usage: "mark it ready when its pull request appears"},
	}
}

func agentFlag() cli.Flag {
	return &cli.StringFlag{
		Name:  "agent",
		Usage: "run an agent of this `KIND`: claude, codex, gemini, cursor or opencode",
	}
}

func modelFlag() cli.Flag { return &cli.StringFlag{Name: "model", Usage: "have the agent use `MODEL`"} }

// taskOptions reads taskFlags. What follows -- is the agent's arguments if there is
// an agent. Otherwise it is a command, which taskOptions returns.
func taskOptions(c *cli.Context, afterDashes []string) (task app.Task, command []string, err error) {
	if c.IsSet("agent") && c.String("agent") == "" {
		return task, nil, errors.New("--agent is empty; name a kind, such as claude")
	}
	task = app.Task{
		Agent:  c.String("agent"),
		Model:  c.String("model"),
		Issue:  c.String("issue"),
		Role:   c.String("role"),
		Images: c.StringSlice("image"),
		Here:   c.Bool("here"),
	}
	task.Prompt, err = promptText(c)
	if err != nil {
		return task, nil, err
	}
	if task.Agent == "" {
		return task, afterDashes, nil
	}
	task.AgentArgs = afterDashes
	return task, nil, nil
}

// printAgent tells of an agent that has been started or resumed.
func (p *program) printAgent(verb string, entered *report.Entered) {
	if entered.Result == report.AgentReused {
		p.out.Line("The agent of session %s is still running. --force restarts it.", entered.ID)
		return
	}
	on := ""
	if entered.Branch != "" {
		on = " on " + entered.Branch
	}
	p.out.Line("%s session %s with %s%s, in %s", verb, entered.ID, entered.Agent.Kind, on, entered.Worktree)
	p.hint("See it with `git shepherd attach %s` or `git shepherd read %[1]s`.", entered.ID)
}
