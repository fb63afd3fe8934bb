package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// commands lists every command, by group, in the order of the help.
func (a *app) commands() (all []*cli.Command) {
	group := func(title string, commands ...*cli.Command) {
		for _, command := range commands {
			command.Category = title
		}
		all = append(all, commands...)
	}
	group("Work in sessions",
		a.startCommand(), a.resumeCommand(), a.releaseCommand(), a.adoptCommand(), a.renameCommand(), a.readyCommand(),
		a.uiCommand(), a.switchCommand(), a.pathCommand(), a.execCommand(), a.updateCommand(), a.setupCommand())
	group("Clean up",
		a.listCommand(), a.landedCommand(), a.whyCommand(), a.reapCommand(), a.discardCommand(), a.undoCommand(), a.trashCommand(),
		a.teardownCommand())
	group("Run agents in herdr's panes",
		a.attachCommand(), a.readCommand(), a.replyCommand(), a.broadcastCommand(), a.haltCommand(), a.retryCommand(), a.relaunchCommand(),
		a.previewCommand(), a.leftoversCommand(), a.archiveCommand(), a.downCommand(), a.upCommand())
	group("Go from plan to merge", a.planCommand(), a.trainCommand(), a.watchCommand(), a.eventsCommand())
	group("Work with agents", a.recallCommand(), a.mcpCommand(), a.hostCommand(), a.claudeHookCommand())
	group("Set up and share",
		a.initCommand(), a.hooksCommand(), a.hookCommand(), a.syncCommand(), a.doctorCommand(), a.shellInitCommand(), a.completeCommand(),
		a.manCommand(), a.versionCommand())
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
