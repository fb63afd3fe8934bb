package transcript

import (
	"slices"
	"strings"
)

// harnessPrefixes start the text that Claude Code or an editor writes in the user's name.
var harnessPrefixes = []string{
	"<local-command-", "<system-reminder>", "<task-notification>", "[Request interrupted",
	"<ide_opened_file>", "<ide_selection>", "<bash-stdout>",
}

// builtinCommands work the program; they ask nothing of the agent.
var builtinCommands = []string{
	"add-dir", "agents", "bashes", "bug", "clear", "compact", "config", "context", "copy", "cost",
	"doctor", "effort", "exit", "export", "fast", "feedback", "help", "hooks", "ide", "keybindings",
	"login", "logout", "mcp", "memory", "model", "output-style", "permissions", "plugin",
	"privacy-settings", "release-notes", "rename", "resume", "rewind", "status", "statusline",
	"terminal-setup", "theme", "todos", "upgrade", "usage", "vim",
}

// askOf returns what a person typed in a user's text block, or "" if nobody did.
func askOf(text string) string {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, "<system-reminder>") {
		_, rest, closed := strings.Cut(text, "</system-reminder>")
		if !closed {
			return ""
		}
		text = strings.TrimSpace(rest)
	}
	startsWith := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case slices.ContainsFunc(harnessPrefixes, startsWith):
		return ""
	case startsWith("<command-name>") || startsWith("<command-message>"):
		return slashCommand(text)
	}
	return text
}

func slashCommand(text string) string {
	name := strings.TrimPrefix(tagged(text, "command-name"), "/")
	if name == "" || slices.Contains(builtinCommands, name) {
		return ""
	}
	return strings.TrimSpace("/" + name + " " + tagged(text, "command-args"))
}

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}
