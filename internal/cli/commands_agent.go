package cli

import "github.com/urfave/cli/v2"

const groupAgents = "Work with agents"

func (a *app) agentCommands() []*cli.Command {
	return []*cli.Command{a.recallCommand(), a.mcpCommand(), a.hostCommand(), a.claudeHookCommand()}
}
