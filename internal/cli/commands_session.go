package cli

import "github.com/urfave/cli/v2"

func (a *app) sessionCommands() []*cli.Command {
	return []*cli.Command{a.startCommand(), a.resumeCommand(), a.releaseCommand(), a.adoptCommand()}
}
