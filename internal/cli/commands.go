package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// commands lists every command, by group, in the order of the help.
func (p *program) commands() (all []*cli.Command) {
	group := func(title string, commands ...*cli.Command) {
		for _, command := range commands {
			command.Category = title
		}
		all = append(all, commands...)
	}
	group("Work in sessions",
		p.startCommand(),
		p.resumeCommand(),
		p.releaseCommand(),
		p.adoptCommand(),
		p.renameCommand(),
		p.readyCommand(),
		p.uiCommand(),
		p.switchCommand(),
		p.pathCommand(),
		p.execCommand(),
		p.updateCommand(),
		p.setupCommand(),
	)
	group("Clean up",
		p.listCommand(),
		p.landedCommand(),
		p.whyCommand(),
		p.reapCommand(),
		p.discardCommand(),
		p.undoCommand(),
		p.trashCommand(),
		p.teardownCommand(),
	)
	group("Run agents in herdr's panes",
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
		p.claudeHookCommand(),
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

// overview is the help's template. The library's own would sort the groups by name.
func overview(commands []*cli.Command) string {
	var text strings.Builder
	text.WriteString("{{.Name}}: {{.Usage}}\n\n" +
		"   git shepherd COMMAND [ARGUMENTS] [FLAGS]\n   git shepherd COMMAND -h\n\n" +
		"With no command, it runs list. Begin with `git shepherd init`.\n")
	for i, command := range commands {
		if i == 0 || command.Category != commands[i-1].Category {
			fmt.Fprintf(&text, "\n%s:\n", command.Category)
		}
		if !command.Hidden {
			fmt.Fprintf(&text, "   %-11s %s\n", command.Name, command.Usage)
		}
	}
	return text.String()
}
