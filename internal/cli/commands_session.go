package cli

import "github.com/urfave/cli/v2"

func (a *app) sessionCommands() []*cli.Command {
	return append([]*cli.Command{a.startCommand(), a.resumeCommand(), a.releaseCommand(), a.adoptCommand(), a.renameCommand(), a.readyCommand()},
		a.herdCommands()...)
}

const groupHerd = "Run agents in herdr's panes"

func (a *app) herdCommands() []*cli.Command {
	return []*cli.Command{
		a.attachCommand(), a.readCommand(), a.replyCommand(), a.broadcastCommand(), a.haltCommand(), a.retryCommand(), a.relaunchCommand(),
		a.previewCommand(), a.leftoversCommand(), a.archiveCommand(), a.downCommand(), a.upCommand(),
	}
}
