package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/ui"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) switchCommand() *cli.Command {
	return &cli.Command{
		Name: "switch", ArgsUsage: "[SESSION|BRANCH]",
		Usage: "change the shell's folder to a session's worktree",
		Description: "With no name it shows a picker. A branch, such as main, stands for the checkout that has it.\n" +
			"It needs `shell-init`; without that it prints the path.\n\nExample: git shepherd switch fix-login",
		Action: p.switchTo,
	}
}

func (p *program) switchTo(c *cli.Context) error {
	names, err := atMost(c, 1)
	if err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	var place sweep.Entry
	if len(names) == 0 {
		place, err = pickPlace(c, m)
	} else {
		place, err = m.Place(c.Context, names...)
	}
	if err != nil {
		return err
	}
	return p.moveTo(m, place)
}

func pickPlace(c *cli.Context, m *session.Manager) (sweep.Entry, error) {
	places, err := m.Places(c.Context)
	if err != nil {
		return sweep.Entry{}, err
	}
	picker := ui.Picker{Title: "Switch to"}
	for _, place := range places {
		choice := ui.Choice{Name: cmp.Or(label(place), "(detached)"), Detail: place.Worktree}
		if place.Session != nil {
			choice.Age = display.Age(place.Active, time.Now())
		}
		picker.Choices = append(picker.Choices, choice)
	}
	picked, err := picker.Run(c.Context)
	switch {
	case errors.Is(err, ui.ErrNoTerminal):
		return sweep.Entry{}, fmt.Errorf("%w; name a session from `git shepherd list`", err)
	case err != nil || len(picked) == 0:
		return sweep.Entry{}, answer(false, err)
	}
	return places[picked[0]], nil
}

// moveTo changes the calling shell's folder or, if it cannot, prints the path.
func (p *program) moveTo(m *session.Manager, place sweep.Entry) error {
	switch {
	case !p.caller.Present():
		p.out.Path(place.Worktree)
		p.hint("To change the shell's folder, %s.", shellAdvice())
		return nil
	case place.Session == nil:
		return p.caller.Move(place.Worktree, "", 0)
	}
	if _, err := m.Provision.Env(place); err != nil {
		p.complain(err) // the folder is of use without a port
	}
	return p.caller.Move(place.Worktree, place.Session.ID, m.Provision.Port(place.Session.ID))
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
	names, err := atMost(c, 1)
	if err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	place, err := m.Place(c.Context, names...)
	if err != nil {
		return err
	}
	return p.show(c, report.NewPath(m, place), func() { p.out.Path(place.Worktree) })
}
