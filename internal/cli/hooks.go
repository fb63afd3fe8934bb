package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

type hooksUseCase func(context.Context, app.Caller) (*report.Hooks, error)

func (p *program) hooksCommand() *cli.Command {
	verb := func(name, usage string, do hooksUseCase) *cli.Command {
		return &cli.Command{
			Name: name, Usage: usage, Description: "Example: git shepherd hooks " + name, Flags: []cli.Flag{jsonFlag()},
			Action: func(c *cli.Context) error { return p.hooks(c, do) },
		}
	}
	return &cli.Command{
		Name:        "hooks",
		Usage:       "sweep after each pull, and record each push",
		Description: "Example: git shepherd hooks install",
		Subcommands: []*cli.Command{
			verb("install", "add the pre-push and post-merge hooks; existing ones keep working", app.InstallHooks),
			verb("uninstall", "put the hooks' files back as they were", app.UninstallHooks),
			verb("status", "show whether the hooks are installed", app.HooksStatus),
		},
	}
}

func (p *program) hooks(c *cli.Context, do hooksUseCase) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	result, err := do(c.Context, p.asCaller())
	if err != nil {
		return err
	}
	return p.show(c, result, func() {
		for _, hook := range result.Hooks {
			p.printHook(hook, c.Command.Name == "uninstall")
		}
	})
}

func (p *program) printHook(hook report.Hook, removing bool) {
	switch {
	case hook.Changed && hook.Installed:
		p.out.Line("%s: installed in %s", hook.Name, hook.Path)
	case hook.Changed:
		p.out.Line("%s: removed", hook.Name)
	case hook.Installed && removing:
		p.out.Line("%s: still installed, by lines that someone added by hand; remove them the same way", hook.Name)
	case hook.Installed:
		p.out.Line("%s: installed", hook.Name)
	case hook.Manager != "" && !removing:
		p.out.Line("%s: not installed. It is managed by %s, so add this to %s, near the top:",
			hook.Name, hook.Manager, hook.AddTo)
		fmt.Fprintf(p.out, "\n%s\n", hook.Lines)
		if hook.Script != "" {
			p.out.Line("Also save this as %s:", hook.Script)
			fmt.Fprintf(p.out, "\n%s\n", hook.ScriptLines)
		}
	default:
		p.out.Line("%s: not installed", hook.Name)
	}
}
