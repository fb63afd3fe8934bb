package cli

import "github.com/urfave/cli/v2"

func (a *app) worktreeCommands() []*cli.Command {
	return []*cli.Command{a.uiCommand(), a.switchCommand(), a.pathCommand(), a.execCommand(), a.updateCommand(), a.setupCommand(), a.teardownCommand()}
}

func allFlag() cli.Flag { return &cli.BoolFlag{Name: "all", Usage: "take all of them"} }
