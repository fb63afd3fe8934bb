package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// commands lists every command, by group, in the order of the help.
func (p *program) commands() (all []*cli.Command) {
	group := func(title string, commands ...*cli.Command) {
		for _, command := range commands {
			command.Category = title
			command.Aliases = aliases[command.Name]
		}
		all = append(all, commands...)
	}
	group("Work in sessions",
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
	)
	group("Clean up",
		p.cleanCommand(),
		p.listCommand(),
		p.landedCommand(),
		p.whyCommand(),
		p.reapCommand(),
		p.discardCommand(),
		p.undoCommand(),
		p.trashCommand(),
		p.teardownCommand(),
	)
	group("Run agents in panes",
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
	)
	group("Go from plan to merge",
		p.planCommand(),
		p.trainCommand(),
		p.watchCommand(),
		p.eventsCommand(),
	)
	group("Work with agents",
		p.recallCommand(),
		p.mcpCommand(),
		p.hostCommand(),
		p.agentHookCommand(app.ClaudeCode),
		p.agentHookCommand(app.Codex),
	)
	group("Set up and share",
		p.initCommand(),
		p.hooksCommand(),
		p.hookCommand(),
		p.syncCommand(),
		p.doctorCommand(),
		p.shellInitCommand(),
		p.completeCommand(),
		p.manCommand(),
		p.versionCommand(),
	)
	return all
}

// aliases are the verbs that people bring from other tools.
var aliases = map[string][]string{
	"list":    {"ls"},
	"start":   {"new"},
	"switch":  {"cd"},
	"discard": {"rm"},
	"release": {"done"},
}
