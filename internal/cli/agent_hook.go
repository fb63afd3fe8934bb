package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// agentHookCommand is what an agent's hooks call: claude-hook, or codex-hook.
func (p *program) agentHookCommand(agent string) *cli.Command {
	action := func(c *cli.Context) error { return p.agentHook(c, agent) }
	return &cli.Command{Name: agent + "-hook", Hidden: true, Action: action}
}

// agentHook never exits with 2, which the agents take for a veto.
func (p *program) agentHook(c *cli.Context, agent string) error {
	answer, err := app.AgentHook(c.Context, app.AgentHookRequest{Caller: p.asCaller(), Agent: agent, Input: os.Stdin})
	switch {
	case err != nil:
		p.complain(err)
		return exitNo
	case answer.Worktree != "":
		p.out.Path(answer.Worktree)
	case answer.Briefing != nil:
		return p.out.JSON(answer.Briefing)
	}
	return nil
}
