package cli

import "github.com/urfave/cli/v2"

func (a *app) worktreeCommands() []*cli.Command {
	return []*cli.Command{a.setupCommand(), a.teardownCommand()}
}

func allFlag() cli.Flag { return &cli.BoolFlag{Name: "all", Usage: "take all of them"} }
