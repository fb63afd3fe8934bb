package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
)

func (p *program) hooksCommand() *cli.Command {
	verb := func(name, usage string, do func(context.Context, *git.Repo) ([]hooks.Hook, error)) *cli.Command {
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
			verb("install", "add the pre-push and post-merge hooks; existing ones keep working", hooks.Install),
			verb("uninstall", "put the hooks' files back as they were", hooks.Uninstall),
			verb("status", "show whether the hooks are installed", hooks.Status),
		},
	}
}

type hooksReport struct {
	Schema string       `json:"schema"`
	Hooks  []hooks.Hook `json:"hooks"`
}

func (p *program) hooks(c *cli.Context, do func(context.Context, *git.Repo) ([]hooks.Hook, error)) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	repo, err := git.Open(c.Context, "")
	if err != nil {
		return err
	}
	list, err := do(c.Context, repo)
	if err != nil {
		return err
	}
	return p.show(c, hooksReport{"git-shepherd.hooks.v1", list}, func() {
		for _, hook := range list {
			p.printHook(hook, c.Command.Name == "uninstall")
		}
	})
}

func (p *program) printHook(hook hooks.Hook, removing bool) {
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
		p.out.Line("%s: not installed. It is managed by %s, so add this to %s, near the top:", hook.Name, hook.Manager, hook.AddTo)
		fmt.Fprintf(p.out, "\n%s\n", hook.Lines)
	default:
		p.out.Line("%s: not installed", hook.Name)
	}
}
