package shell

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Candidate is a word that could be meant.
type Candidate struct{ Word, Description string }

// Files is the only candidate when the shell is to complete a file's name.
var Files = Candidate{Word: ":files"}

// Complete returns what the last of the words could become. The placeholders in
// a command's help, such as SESSION and REF, say what it takes.
func Complete(ctx context.Context, commands []*cli.Command, words []string) []Candidate {
	if len(words) == 0 {
		words = []string{""}
	}
	current, before := words[len(words)-1], words[:len(words)-1]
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
			found = append(found, Candidate{name + "=" + value.Word, value.Description})
		}
	case len(before) > 0 && valueFlag(command, before[len(before)-1]) != nil:
		found = flagValues(ctx, valueFlag(command, before[len(before)-1]))
	case strings.HasPrefix(current, "-"):
		found = flagsOf(command)
	default:
		for _, sub := range command.VisibleCommands() {
			found = append(found, Candidate{sub.Name, sub.Usage})
		}
		found = append(found, values(ctx, strings.Split(command.ArgsUsage, "--")[0])...)
	}
	return slices.DeleteFunc(found, func(c Candidate) bool { return c != Files && !strings.HasPrefix(c.Word, current) })
}

func flagsOf(command *cli.Command) (found []Candidate) {
	for _, flag := range command.VisibleFlags() {
		if flag, ok := flag.(cli.DocGenerationFlag); ok {
			found = append(found, Candidate{"--" + flag.Names()[0], strings.ReplaceAll(flag.GetUsage(), "`", "")})
		}
	}
	return found
}

// valueFlag returns the command's flag that word names, if it takes a value.
func valueFlag(command *cli.Command, word string) cli.DocGenerationFlag {
	for _, flag := range command.Flags {
		flag, ok := flag.(cli.DocGenerationFlag)
		if ok && flag.TakesValue() && strings.HasPrefix(word, "-") && slices.Contains(flag.Names(), strings.TrimLeft(word, "-")) {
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

// values lists what the placeholders in usage stand for. Outside a repository that is little.
func values(ctx context.Context, usage string) (found []Candidate) {
	placeholders := regexp.MustCompile(`[A-Z]+…?`).FindAllString(usage, -1)
	takes := func(names ...string) bool {
		return slices.ContainsFunc(placeholders, func(p string) bool {
			return slices.Contains(names, p) || slices.Contains(names, strings.TrimSuffix(p, "…"))
		})
	}
	switch {
	case takes("PATH", "FILE", "DIR", "FOLDER"):
		return []Candidate{Files}
	case takes("SHELL"):
		return plain(Names)
	case takes("HOST"):
		return hosts()
	case len(placeholders) == 0:
		return nil
	}
	m, err := session.Open(ctx, "")
	if err != nil {
		return nil
	}
	// A single NAME is a new one; several are existing sessions and branches.
	if takes("SESSION", "NAME…") {
		found = sessions(ctx, m)
	}
	switch {
	case takes("REF"):
		found = append(found, refs(ctx, m, git.Heads, git.Remotes)...)
	case takes("BRANCH", "NAME…"):
		found = append(found, refs(ctx, m, git.Heads)...)
	case takes("REMOTE"):
		if config, err := m.Repo.Config(ctx); err == nil {
			found = plain(config.Remotes())
		}
	case takes("RUN"):
		runs, _ := m.Ledger.Runs(ctx, "")
		for _, run := range slices.Backward(runs) {
			found = append(found, Candidate{run.ID, run.Action})
		}
	case takes("ITEM"):
		found = trashed(ctx, m)
	}
	return found
}

func plain(words []string) (found []Candidate) {
	for _, word := range words {
		found = append(found, Candidate{Word: word})
	}
	return found
}

func hosts() (found []Candidate) {
	file, _ := herdr.DefaultHostsFile()
	list, _ := file.List()
	for _, host := range list {
		found = append(found, Candidate{host.Name, host.SSH})
	}
	return found
}

func trashed(ctx context.Context, m *session.Manager) (found []Candidate) {
	runs, _ := m.Ledger.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			found = append(found, Candidate{cmp.Or(item.Name, item.Session, item.Branch), run.ID})
		}
	}
	return found
}

func sessions(ctx context.Context, m *session.Manager) (found []Candidate) {
	list, _ := m.Ledger.Sessions(ctx)
	for _, s := range list {
		if found = append(found, Candidate{s.ID, s.Name}); s.Name != "" {
			found = append(found, Candidate{s.Name, "session " + s.ID})
		}
	}
	return found
}

func refs(ctx context.Context, m *session.Manager, prefixes ...string) (found []Candidate) {
	list, _ := m.Repo.Refs(ctx, prefixes...)
	for _, ref := range list {
		if ref.Target == "" {
			found = append(found, Candidate{Word: git.ShortName(ref.Name)})
		}
	}
	return found
}
