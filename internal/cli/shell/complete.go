package shell

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// Candidate is a word that could be meant.
type Candidate = report.Candidate

// Files is the only candidate when the shell is to complete a file's name.
var Files = Candidate{Word: ":files"}

// Complete returns what the last of the words could become. The placeholders in
// a command's help, such as SESSION and REF, say what it takes.
func Complete(ctx context.Context, commands []*cli.Command, words []string) []Candidate {
	if len(words) == 0 {
		words = []string{""}
	}
	current := words[len(words)-1]
	before := words[:len(words)-1]
	if slices.Contains(before, "--") {
		return []Candidate{Files}
	}
	command := &cli.Command{Subcommands: commands}
	for _, word := range before {
		if sub := command.Command(word); sub != nil {
			command = sub
		}
	}
	var found []Candidate
	name, _, joined := strings.Cut(current, "=")
	switch {
	case joined && valueFlag(command, name) != nil:
		for _, value := range flagValues(ctx, valueFlag(command, name)) {
			found = append(found, Candidate{Word: name + "=" + value.Word, Description: value.Description})
		}
	case len(before) > 0 && valueFlag(command, before[len(before)-1]) != nil:
		found = flagValues(ctx, valueFlag(command, before[len(before)-1]))
	case strings.HasPrefix(current, "-"):
		found = flagsOf(command)
	default:
		for _, sub := range command.VisibleCommands() {
			found = append(found, Candidate{Word: sub.Name, Description: sub.Usage})
		}
		found = append(found, values(ctx, strings.Split(command.ArgsUsage, "--")[0])...)
	}
	return slices.DeleteFunc(found, func(c Candidate) bool { return c != Files && !strings.HasPrefix(c.Word, current) })
}

func flagsOf(command *cli.Command) (found []Candidate) {
	for _, flag := range command.VisibleFlags() {
		if flag, ok := flag.(cli.DocGenerationFlag); ok {
			usage := strings.ReplaceAll(flag.GetUsage(), "`", "")
			found = append(found, Candidate{Word: "--" + flag.Names()[0], Description: usage})
		}
	}
	return found
}

// valueFlag returns the command's flag that word names, if it takes a value.
func valueFlag(command *cli.Command, word string) cli.DocGenerationFlag {
	if !strings.HasPrefix(word, "-") {
		return nil
	}
	for _, flag := range command.Flags {
		flag, ok := flag.(cli.DocGenerationFlag)
		if ok && flag.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(word, "-")) {
			return flag
		}
	}
	return nil
}

// flagValues goes by a flag's placeholder, or by the choices that follow it, as in "`KIND`: a, b or c".
func flagValues(ctx context.Context, flag cli.DocGenerationFlag) []Candidate {
	_, rest, _ := strings.Cut(flag.GetUsage(), "`")
	placeholder, rest, _ := strings.Cut(rest, "`")
	if choices := regexp.MustCompile(`^: (\w+(?:, \w+)*) or (\w+)$`).FindStringSubmatch(rest); choices != nil {
		return plain(append(strings.Split(choices[1], ", "), choices[2]))
	}
	if slices.Contains(flag.Names(), "from") {
		placeholder += " SESSION"
	}
	return values(ctx, placeholder)
}

// values lists what the placeholders in usage stand for.
func values(ctx context.Context, usage string) []Candidate {
	placeholders := regexp.MustCompile(`[A-Z]+…?`).FindAllString(usage, -1)
	takes := func(names ...string) bool {
		return slices.ContainsFunc(placeholders, func(placeholder string) bool {
			return slices.Contains(names, placeholder) || slices.Contains(names, strings.TrimSuffix(placeholder, "…"))
		})
	}
	var kinds []app.NameKind
	// A single NAME is a new one; several are existing sessions and branches.
	if takes("SESSION", "NAME…") {
		kinds = append(kinds, app.SessionNames)
	}
	switch {
	case takes("PATH", "FILE", "DIR", "FOLDER"):
		return []Candidate{Files}
	case takes("SHELL"):
		return plain(Names)
	case takes("HOST"):
		kinds = append(kinds, app.HostNames)
	case takes("REF"):
		kinds = append(kinds, app.BranchNames, app.RemoteBranchNames)
	case takes("BRANCH", "NAME…"):
		kinds = append(kinds, app.BranchNames)
	case takes("REMOTE"):
		kinds = append(kinds, app.RemoteNames)
	case takes("RUN"):
		kinds = append(kinds, app.RunNames)
	case takes("ITEM"):
		kinds = append(kinds, app.TrashedNames)
	}
	if len(kinds) == 0 {
		return nil
	}
	return app.Complete(ctx, app.Caller{}, kinds...)
}

func plain(words []string) (found []Candidate) {
	for _, word := range words {
		found = append(found, Candidate{Word: word})
	}
	return found
}
