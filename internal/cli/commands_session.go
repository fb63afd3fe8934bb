package cli

import (
	"slices"

	"github.com/urfave/cli/v2"
)

func (a *app) sessionCommands() []*cli.Command {
	return slices.Concat(
		[]*cli.Command{a.startCommand(), a.resumeCommand(), a.releaseCommand(), a.adoptCommand(), a.renameCommand(), a.readyCommand()},
		a.herdCommands(),
		[]*cli.Command{a.planCommand(), a.trainCommand(), a.watchCommand(), a.eventsCommand()})
}

const (
	groupHerd  = "Run agents in herdr's panes"
	groupMerge = "Go from plan to merge"
)

func (a *app) herdCommands() []*cli.Command {
	return []*cli.Command{
		a.attachCommand(), a.readCommand(), a.replyCommand(), a.broadcastCommand(), a.haltCommand(), a.retryCommand(), a.relaunchCommand(),
		a.previewCommand(), a.leftoversCommand(), a.archiveCommand(), a.downCommand(), a.upCommand(),
	}
}
