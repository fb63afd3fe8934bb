package cli

import "github.com/urfave/cli/v2"

func (a *app) setupCommands() []*cli.Command {
	return []*cli.Command{a.hooksCommand(), a.hookCommand(), a.syncCommand(), a.doctorCommand()}
}
