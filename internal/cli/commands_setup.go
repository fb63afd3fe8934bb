package cli

import "github.com/urfave/cli/v2"

func (a *app) setupCommands() []*cli.Command {
	return []*cli.Command{a.initCommand(), a.hooksCommand(), a.hookCommand(), a.syncCommand(), a.doctorCommand(), a.shellInitCommand(), a.completeCommand(), a.manCommand(), a.versionCommand()}
}
