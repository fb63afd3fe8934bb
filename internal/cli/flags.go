package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

// A flag has one meaning in every command, so those that several have are made here.

func jsonFlag() cli.Flag { return &cli.BoolFlag{Name: "json", Usage: "print the result as JSON"} }

func allFlag() cli.Flag { return &cli.BoolFlag{Name: "all", Usage: "take all of them"} }

func fullFlag() cli.Flag { return &cli.BoolFlag{Name: "full", Usage: "do not fold long output"} }

// baseFlag is --base for a command that starts or moves work, which has one base.
func baseFlag() cli.Flag {
	return &cli.StringFlag{
		Name:  "base",
		Usage: "the `REF` that work lands on (default: shepherd.base, else the default branch)",
	}
}

// basesFlag is --base for a command that judges work, which may have landed on any of several.
func basesFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "base",
		Usage: "a `REF` that work lands on, or a pattern of them " +
			"(default: shepherd.base, else the default branch)",
		KeepSpace: true,
	}
}

func fetchFlag() cli.Flag {
	return &cli.BoolFlag{Name: "fetch", Usage: "first fetch the base's remote, and prune"}
}

func pidFlag() cli.Flag {
	return &cli.IntFlag{Name: "pid", Usage: "keep the session live while the process `PID` runs", DefaultText: "none"}
}

func remoteFlag() cli.Flag {
	return &cli.StringFlag{Name: "remote", Usage: "act on the branches of `REMOTE`, not on this clone's"}
}

func dryRunFlag() cli.Flag {
	return &cli.BoolFlag{Name: "dry-run", Aliases: []string{"n"}, Usage: "show what would happen, and change nothing"}
}

func protectFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "protect", Usage: "also hold the branches that match `PATTERN`"}
}

// planFlags are the flags of every command that shows or runs the plan.
func planFlags(more ...cli.Flag) []cli.Flag {
	return append(more,
		basesFlag(), fetchFlag(),
		&cli.StringFlag{
			Name:  "grace",
			Usage: "leave a silent session alone for `TIME`, such as 90m or 2d (default: shepherd.grace, else 24h)",
		},
		&cli.BoolFlag{Name: "history", Usage: "also reap landed branches whose files the base has changed since"},
		&cli.BoolFlag{Name: "include-pushed", Usage: "also reap unlanded branches that a remote has in full"},
		&cli.BoolFlag{Name: "include-unpushed", Usage: "also reap landed branches that were never pushed"},
		protectFlag(),
		fullFlag(), jsonFlag(),
	)
}

// planOptions reads those of planFlags that the command has.
func planOptions(c *cli.Context) app.PlanOptions {
	return app.PlanOptions{
		Bases: bases(c),
		// A sweep of a remote fetches that remote by itself.
		Fetch:           c.Bool("fetch") && !c.IsSet("remote"),
		Grace:           c.String("grace"),
		History:         optionalBool(c, "history"),
		IncludePushed:   c.Bool("include-pushed"),
		IncludeUnpushed: optionalBool(c, "include-unpushed"),
		Protect:         c.StringSlice("protect"),
	}
}

// bases reads --base.
func bases(c *cli.Context) []string {
	if !c.IsSet("base") {
		return nil
	}
	if several := c.StringSlice("base"); len(several) > 0 {
		return several
	}
	return []string{c.String("base")}
}

// optionalBool returns nil for a flag that was not given, so that the setting decides.
func optionalBool(c *cli.Context, name string) *bool {
	if !c.IsSet(name) {
		return nil
	}
	return new(c.Bool(name))
}

// planArguments repeats the flags that shaped the plan, so that the next command acts on the same one.
func planArguments(c *cli.Context) (args []string) {
	for _, name := range []string{"history", "include-pushed", "include-unpushed"} {
		if c.Bool(name) {
			args = append(args, "--"+name)
		} else if c.IsSet(name) {
			args = append(args, "--"+name+"=false")
		}
	}
	for _, base := range bases(c) {
		args = append(args, "--base", base)
	}
	for _, name := range []string{"grace", "remote"} {
		if c.IsSet(name) {
			args = append(args, "--"+name, c.String(name))
		}
	}
	for _, pattern := range c.StringSlice("protect") {
		args = append(args, "--protect", pattern)
	}
	return args
}

// samePlanFlags is planArguments as the end of a command line.
func samePlanFlags(c *cli.Context) string {
	return strings.TrimRight(" "+display.Quote(planArguments(c)...), " ")
}
