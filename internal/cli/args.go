package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// arrange puts a command's flags ahead of its arguments. The library stops
// reading flags at the first argument, so `reap x --dry-run` would reap.
func (p *program) arrange(commands []*cli.Command, args []string) ([]string, error) {
	if len(args) > 0 && !slices.ContainsFunc(args, func(arg string) bool { return !isHelp(arg) }) {
		return []string{"--help"}, nil
	}
	args = withCommand(commands, args)
	if args[0] == "help" || args[0] == "-h" || args[0] == "--help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	var path []string
	var command *cli.Command
	for choices := commands; len(choices) > 0; choices = command.Subcommands {
		at, err := findCommand(choices, args, path, command)
		if err != nil {
			return nil, err
		}
		if at < 0 {
			break
		}
		command = lookUp(choices, args[at])
		path = append(path, args[at])
		args = slices.Delete(slices.Clone(args), at, at+1)
	}
	if command.SkipFlagParsing {
		return append(path, args...), nil
	}
	flags, arguments, err := p.separate(command, path, args)
	if err != nil {
		return nil, err
	}
	if slices.Contains(flags, "--help") {
		return append(path, "--help"), nil
	}
	if slices.Contains(arguments[:len(arguments)-p.afterDashes], "") {
		return nil, fmt.Errorf("an argument is empty, as from an unset variable; see `%s`", helpFor(path))
	}
	return slices.Concat(path, flags, []string{"--"}, arguments), nil
}

// separate tells a command's flags from its arguments. At a call for help, that is the only flag.
func (p *program) separate(command *cli.Command, path, args []string) (flags, arguments []string, err error) {
	const textHint = "if it is part of the text, put -- before that: `git shepherd %s … -- TEXT`"
	isFlag := func(arg string) bool { return len(arg) > 1 && arg[0] == '-' }
	takesText := strings.Contains(command.ArgsUsage, "TEXT")
	takesWords := strings.Contains(command.ArgsUsage, "TEXT…")
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			p.afterDashes = len(args) - i - 1
			return flags, append(arguments, args[i+1:]...), nil
		}
		if !isFlag(arg) {
			arguments = append(arguments, arg)
			continue
		}
		words := args[i : i+1]
		if !isHelp(arg) {
			words, err = takeFlag(command, path, args[i:])
		}
		i += len(words) - 1
		switch {
		case errors.Is(err, errNoFlag) && takesText:
			return nil, nil, fmt.Errorf("%w; "+textHint, err, strings.Join(path, " "))
		case err != nil:
			return nil, nil, err
		case takesWords && len(arguments) > 1 && i+1 < len(args) && !isFlag(args[i+1]):
			return nil, nil, fmt.Errorf("%s is a flag, in the middle of the text; "+textHint,
				arg, strings.Join(path, " "))
		case isHelp(arg):
			return []string{"--help"}, nil, nil
		}
		flags = append(flags, words...)
	}
	return flags, arguments, nil
}

// withCommand names the command that flags alone stand for.
func withCommand(commands []*cli.Command, args []string) []string {
	switch {
	case len(args) > 0 && args[0] == "--version":
		return append([]string{"version"}, args[1:]...)
	case len(args) > 0 && (!strings.HasPrefix(args[0], "-") || isHelp(args[0])),
		slices.ContainsFunc(args, func(arg string) bool { return arg == "--" || lookUp(commands, arg) != nil }):
		return args
	}
	return append([]string{"list"}, args...)
}

func isHelp(arg string) bool { return arg == "help" || arg == "-h" || arg == "--help" }

func helpFor(path []string) string {
	return strings.Join(slices.Concat([]string{"git shepherd"}, path, []string{"-h"}), " ")
}

func lookUp(commands []*cli.Command, name string) *cli.Command {
	if i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(name) }); i >= 0 {
		return commands[i]
	}
	return nil
}

// findCommand returns where args name one of the choices, or -1 if parent is to run itself.
func findCommand(choices []*cli.Command, args, path []string, parent *cli.Command) (int, error) {
	var names []string
	for _, choice := range choices {
		if !choice.Hidden {
			names = append(names, choice.Name)
		}
	}
	if parent == nil {
		names = append(names, "help")
	}
	for i, arg := range args {
		mayBeValue := i > 0 && strings.HasPrefix(args[i-1], "-")
		switch {
		case arg == "--":
			return -1, fmt.Errorf("name a command before --; see `%s`", helpFor(path))
		case lookUp(choices, arg) != nil:
			return i, nil
		case strings.HasPrefix(arg, "-") || mayBeValue:
		case parent != nil && parent.Action != nil:
			return -1, nil
		default:
			return -1, fmt.Errorf("%q is not a command%s; see `%s`", arg, suggest(arg, names, ""), helpFor(path))
		}
	}
	if parent != nil && (parent.Action != nil || slices.ContainsFunc(args, isHelp)) {
		return -1, nil
	}
	if parent != nil {
		return -1, fmt.Errorf("name what to do: %s; see `%s`", strings.Join(names, ", "), helpFor(path))
	}
	return -1, fmt.Errorf("name a command; see `%s`", helpFor(path))
}

var errNoFlag = errors.New("has no flag")

// takeFlag returns the words of the flag that args start with.
func takeFlag(command *cli.Command, path, args []string) ([]string, error) {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(args[0][1:], "-"), "=")
	var names []string
	for _, flag := range command.Flags {
		names = append(names, flag.Names()...)
		if !slices.Contains(flag.Names(), name) {
			continue
		}
		if _, isSwitch := flag.(*cli.BoolFlag); isSwitch || value != "" {
			return args[:1], nil
		}
		// `--base --dry-run` must not swallow the dry run.
		isFlag := func(word string) bool { return strings.HasPrefix(word, "--") && !strings.ContainsAny(word, " \n") }
		standsAlone := !hasValue && (len(args) < 2 || isFlag(args[1]))
		if bare := bareValue(command.Name, name); standsAlone && bare != "" {
			return []string{args[0] + "=" + bare}, nil
		}
		if standsAlone || hasValue || args[1] == "" {
			return nil, fmt.Errorf("--%s needs a value; see `%s`", name, helpFor(path))
		}
		return args[:2], nil
	}
	return nil, fmt.Errorf("%s %w %s%s; see `%s`",
		strings.Join(path, " "), errNoFlag, args[0], suggest(name, names, "--"), helpFor(path))
}

// atMost returns a command's arguments, and refuses more than n.
func atMost(c *cli.Context, n int) ([]string, error) { return limitArguments(c, c.Args().Slice(), n) }

func limitArguments(c *cli.Context, arguments []string, n int) ([]string, error) {
	if len(arguments) > n {
		return nil, fmt.Errorf("unexpected argument %q; see `%s -h`", arguments[n], c.Command.HelpName)
	}
	return arguments, nil
}

// splitAtDashes returns the arguments before "--", and those after it.
func (p *program) splitAtDashes(c *cli.Context) (before, after []string) {
	all := c.Args().Slice()
	at := len(all) - p.afterDashes
	return all[:at], all[at:]
}

// nameAndCommand splits `[NAME] [-- COMMAND…]`.
func (p *program) nameAndCommand(c *cli.Context) (name string, command []string, err error) {
	names, command := p.splitAtDashes(c)
	names, err = limitArguments(c, names, 1)
	return strings.Join(names, ""), command, err
}
