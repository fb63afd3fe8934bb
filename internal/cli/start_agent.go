package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// taskFlags describe an agent's task, for start and relaunch.
func taskFlags() []cli.Flag {
	return promptFlags(
		agentFlag(), modelFlag(),
		&cli.StringSliceFlag{Name: "image", Usage: "attach the PNG, JPEG, GIF or WebP image in `FILE`; up to 10 times"},
		&cli.StringFlag{Name: "issue", Usage: "add `TEXT` about the issue to the prompt"},
		&cli.StringFlag{Name: "role", Usage: "give it the `ROLE` orchestrator or operator, which no agent's down stops"},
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
	return &cli.StringFlag{Name: "agent", Usage: "run an agent of this `KIND`: claude, codex, gemini, cursor or opencode"}
}

func modelFlag() cli.Flag { return &cli.StringFlag{Name: "model", Usage: "have the agent use `MODEL`"} }

func refuseTaskFlags(c *cli.Context) error {
	for _, flag := range taskFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			return fmt.Errorf("--%s is for an agent; add --agent KIND", name)
		}
	}
	return nil
}

// override puts the flags that were given in place of what the request has.
func override(c *cli.Context, request *fleet.StartRequest) error {
	if c.IsSet("agent") && c.String("agent") != request.Kind {
		request.Model, request.Args = "", nil // they were another agent's
	}
	for name, field := range map[string]*string{
		"agent": &request.Kind, "model": &request.Model, "issue": &request.Issue, "role": &request.Role,
		"base": &request.Base, "from": &request.From, "branch": &request.Branch,
	} {
		if c.IsSet(name) {
			*field = c.String(name)
		}
	}
	if c.IsSet("here") {
		request.Here = c.Bool("here")
	}
	if c.IsSet("auto-merge") {
		request.Flags.AutoMerge = c.Bool("auto-merge")
	}
	if c.Bool("plan") || c.Bool("auto") {
		request.Flags.Plan = ledger.PlanGate{Phase: ledger.Planning, Auto: c.Bool("auto")}
	} else if c.IsSet("plan") {
		request.Flags.Plan = ledger.PlanGate{}
	}
	if c.IsSet("image") {
		request.Images = c.StringSlice("image")
	}
	prompt, err := promptText(c)
	if prompt != "" {
		if request.Prompt = prompt; request.Derived {
			request.Name = ""
		}
	}
	return err
}

func (p *program) startAgent(c *cli.Context, name string, args []string) error {
	if c.IsSet("pid") {
		return errors.New("an agent is its session's holder, so it cannot have --pid; pass one of them")
	}
	f, err := p.openFleet(c)
	if err != nil {
		return err
	}
	request, checkout, err := p.startRequest(c, f.Manager, name)
	if err != nil {
		return err
	}
	request.Args = args
	p.progress.Set("starting " + request.Kind)
	seat, err := f.Start(c.Context, request)
	if err != nil {
		return errors.Join(err, checkout.Abandon(c.Context))
	}
	f.Sweeper.Policy.Base = "" // --base was this session's, not the sweep's
	p.relay(hooks.AfterStart(c.Context, f.Manager, seat.ID()))
	ready := f.Provision.Unready(seat.ID()) == nil // Start has said why not
	return answer(ready, p.show(c, report.NewAgentSession(seat, ""), func() { p.printAgent("Started", seat) }))
}

func (p *program) printAgent(verb string, seat *fleet.Seat) {
	on := ""
	if seat.Branch != "" {
		on = " on " + seat.Branch
	}
	p.out.Line("%s session %s with %s%s, in %s", verb, seat.ID(), seat.Agent.Kind, on, seat.Worktree)
	p.hint("See it with `git shepherd attach %s` or `git shepherd read %[1]s`.", seat.ID())
}
