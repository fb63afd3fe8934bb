package cli

import "github.com/urfave/cli/v2"

func (a *app) cleanupCommands() []*cli.Command {
	return []*cli.Command{a.listCommand(), a.landedCommand(), a.whyCommand(), a.reapCommand(), a.discardCommand(), a.undoCommand(), a.trashCommand()}
}
