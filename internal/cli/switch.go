package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

func (p *program) switchCommand() *cli.Command {
	return &cli.Command{
		Name: "switch", ArgsUsage: "[SESSION|BRANCH|-]",
		Usage: "change the shell's folder to a session's worktree",
		Description: "With no name it shows a picker. A branch, such as main, stands for the checkout that has it.\n" +
			"A unique part of a name is enough, and - goes back to where the last switch began.\n" +
			"It needs `shell-init`; without that it prints the path.\n\nExample: git shepherd switch fix-login",
		Action: p.switchTo,
	}
}

func (p *program) switchTo(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	if c.Args().Present() {
		return p.moveToName(c.Context, c.Args().First())
	}
	place, err := p.pickPlace(c.Context)
	if err != nil {
		return err
	}
	return p.moveTo(c.Context, place.Named)
}

func (p *program) pickPlace(ctx context.Context) (*report.Path, error) {
	places, err := app.Places(ctx, p.asCaller())
	if err != nil {
		return nil, err
	}
	picker := ui.Picker{Title: "Switch to"}
	for _, place := range places {
		choice := ui.Choice{Name: cmp.Or(place.Row.Label, "(detached)"), Detail: place.Worktree}
		if place.Row.IsSession {
			choice.Age = display.Age(place.Row.Active, time.Now())
		}
		picker.Choices = append(picker.Choices, choice)
	}
	picked, err := picker.Run(ctx)
	switch {
	case errors.Is(err, ui.ErrNoTerminal):
		return nil, fmt.Errorf("%w; name a session from `git shepherd list`", err)
	case err != nil:
		return nil, err
	case len(picked) == 0:
		return nil, exitNo
	}
	return &places[picked[0]], nil
}

// moveTo changes the calling shell's folder or, if it cannot, prints the path.
func (p *program) moveTo(ctx context.Context, place report.Named) error {
	if name := cmp.Or(place.ID, place.Branch); name != "" {
		return p.moveToName(ctx, name)
	}
	return p.arrive(report.Path{Named: place, Arrival: place.Worktree})
}

func (p *program) moveToName(ctx context.Context, name string) error {
	place, err := app.Path(ctx, app.PathRequest{Caller: p.asCaller(), Name: name, Entering: true})
	if err != nil {
		return err
	}
	return p.arrive(*place)
}

func (p *program) arrive(place report.Path) error {
	if p.caller.Present() {
		return p.caller.Move(place.Arrival, place.ID, place.Port)
	}
	p.out.Path(place.Worktree)
	p.hint("To change the shell's folder, %s.", shellAdvice())
	return nil
}

func (p *program) pathCommand() *cli.Command {
	return &cli.Command{
		Name: "path", ArgsUsage: "[SESSION|BRANCH]",
		Usage:       "print the path of a session's worktree, for scripts",
		Description: "The default is the current session.\n\n" + `Example: code "$(git shepherd path fix-login)"`,
		Flags:       []cli.Flag{jsonFlag()},
		Action:      p.path,
	}
}

func (p *program) path(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	place, err := app.Path(c.Context, app.PathRequest{Caller: p.asCaller(), Name: c.Args().First()})
	if err != nil {
		return err
	}
	return p.show(c, place, func() { p.out.Path(place.Worktree) })
}
