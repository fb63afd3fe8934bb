package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// frontDoor is what -h prints. It must fit a terminal of 80 by 24.
const frontDoor = `git shepherd: sessions for coding agents, and cleanup that never loses work

Clean up
   clean          remove the branches and worktrees that have landed; asks first
   undo           bring back what was just removed
   why NAME       say why a branch stays, or show the proof that it has landed

Work on a task
   start NAME     give it a branch and a worktree; add -- claude for an agent
   list           show what needs you; it also runs when you name no command
   switch NAME    go to its worktree
   diff NAME      show what it has changed
   conflicts      show which tasks would collide
   merge NAME     squash it into main, and clean up after it
   discard NAME   throw it away; undo brings it back
   ui             see and do all of this in a live dashboard

Set up
   init           install the hooks, so that cleanup runs after each pull

Run ` + "`git shepherd COMMAND -h`" + ` for a command's flags and an example,
or ` + "`git shepherd help --all`" + ` for every command.
`

// asksForAllHelp recognises `help --all`, in either order.
func asksForAllHelp(args []string) bool {
	isAll := func(arg string) bool { return arg == "--all" || arg == "-a" }
	return len(args) == 2 && slices.ContainsFunc(args, isHelp) && slices.ContainsFunc(args, isAll)
}

// allCommandsHelp lists every command by group. The library's own list would sort the groups by name.
func allCommandsHelp(commands []*cli.Command) string {
	var text strings.Builder
	text.WriteString("git shepherd COMMAND [ARGUMENTS] [FLAGS]\ngit shepherd COMMAND -h\n")
	for i, command := range commands {
		if i == 0 || command.Category != commands[i-1].Category {
			fmt.Fprintf(&text, "\n%s:\n", command.Category)
		}
		if !command.Hidden {
			fmt.Fprintf(&text, "   %-13s  %s\n", strings.Join(command.Names(), ", "), command.Usage)
		}
	}
	return text.String()
}

const helpWidth = 80

// printHelp is the library's help, fitted to a narrow terminal.
func printHelp(out io.Writer, template string, subject any) {
	if command, isCommand := subject.(*cli.Command); isCommand {
		flowed := *command
		flowed.Description = joinProse(command.Description)
		subject = &flowed
	}
	var text strings.Builder
	cli.HelpPrinterCustom(&text, template, subject, nil)
	for line := range strings.SplitSeq(strings.TrimSuffix(text.String(), "\n"), "\n") {
		fmt.Fprintln(out, fitHelpLine(line))
	}
}

// joinProse puts each paragraph before a description's examples on one line.
func joinProse(description string) string {
	prose, _, _ := strings.Cut(description, "Example:")
	paragraphs := strings.Split(prose, "\n\n")
	for i, paragraph := range paragraphs {
		if !strings.Contains(paragraph, "\n ") { // An indented line is part of a table.
			paragraphs[i] = strings.ReplaceAll(paragraph, "\n", " ")
		}
	}
	return strings.Join(paragraphs, "\n\n") + description[len(prose):]
}

// fitHelpLine wraps a line under the start of its last column. An example stays whole, so that it can be pasted.
func fitHelpLine(line string) string {
	const gap, widestLead = "  ", 44
	if ansi.StringWidth(line) <= helpWidth || strings.Contains(line, "Example:") {
		return line
	}
	lead := ""
	if at := strings.LastIndex(line[:widestLead], gap); at >= 0 {
		lead = line[:at+len(gap)]
	}
	text := strings.TrimLeft(line[len(lead):], " ")
	indent := ansi.StringWidth(line) - ansi.StringWidth(text)
	wrapped := display.WrapWords(text, helpWidth-indent)
	return line[:len(line)-len(text)] + strings.Join(wrapped, "\n"+strings.Repeat(" ", indent))
}
