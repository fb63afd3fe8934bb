package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// commands lists every command, by group, in the order of the help.
func (p *program) commands() []*cli.Command {
	return slices.Concat(
		helpGroup("Work in sessions",
			p.startCommand(),
			p.resumeCommand(),
			p.releaseCommand(),
			p.adoptCommand(),
			p.renameCommand(),
			p.diffCommand(),
			p.conflictsCommand(),
			p.mergeCommand(),
			p.readyCommand(),
			p.uiCommand(),
			p.switchCommand(),
			p.pathCommand(),
			p.execCommand(),
			p.updateCommand(),
			p.setupCommand(),
		),
		helpGroup("Clean up",
			p.cleanCommand(),
			p.listCommand(),
			p.landedCommand(),
			p.whyCommand(),
			p.reapCommand(),
			p.discardCommand(),
			p.undoCommand(),
			p.trashCommand(),
			p.teardownCommand(),
		),
		helpGroup("Run agents in panes",
			p.attachCommand(),
			p.readCommand(),
			p.replyCommand(),
			p.broadcastCommand(),
			p.haltCommand(),
			p.retryCommand(),
			p.relaunchCommand(),
			p.previewCommand(),
			p.leftoversCommand(),
			p.archiveCommand(),
			p.downCommand(),
			p.upCommand(),
		),
		helpGroup("Go from plan to merge",
			p.planCommand(),
			p.trainCommand(),
			p.watchCommand(),
			p.eventsCommand(),
		),
		helpGroup("Work with agents",
			p.recallCommand(),
			p.mcpCommand(),
			p.hostCommand(),
			p.agentHookCommand(app.ClaudeCode),
			p.agentHookCommand(app.Codex),
		),
		helpGroup("Set up and share",
			p.initCommand(),
			p.hooksCommand(),
			p.hookCommand(),
			p.syncCommand(),
			p.doctorCommand(),
			p.shellInitCommand(),
			p.completeCommand(),
			p.manCommand(),
			p.versionCommand(),
		),
	)
}

// helpGroup gives commands their heading in the help, and their aliases.
func helpGroup(title string, commands ...*cli.Command) []*cli.Command {
	for _, command := range commands {
		command.Category = title
		command.Aliases = aliases[command.Name]
	}
	return commands
}

// aliases are the verbs that people bring from other tools.
var aliases = map[string][]string{
	"list":    {"ls"},
	"start":   {"new"},
	"switch":  {"cd"},
	"discard": {"rm"},
	"release": {"done"},
}
