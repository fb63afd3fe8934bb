package cli

import "github.com/urfave/cli/v2"

func (a *app) agentCommands() []*cli.Command {
	return []*cli.Command{}
}
