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

func (a *app) switchCommand() *cli.Command {
	return &cli.Command{
		Name: "switch", ArgsUsage: "[SESSION|BRANCH]",
		Usage: "change the shell's folder to a session's worktree",
		Description: "With no name it shows a picker. A branch, such as main, stands for the checkout that has it.\n" +
			"It needs `shell-init`; without that it prints the path.\n\nExample: git shepherd switch fix-login",
		Action: a.switchTo,
	}
}

func (a *app) switchTo(c *cli.Context) error {
	names, err := atMost(c, 1)
	if err != nil {
		return err
	}
	m, err := a.open(c)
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
	return a.moveTo(m, place)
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
func (a *app) moveTo(m *session.Manager, place sweep.Entry) error {
	switch {
	case !a.caller.Present():
		a.out.Path(place.Worktree)
		a.hint("To change the shell's folder, %s.", shellAdvice())
		return nil
	case place.Session == nil:
		return a.caller.Move(place.Worktree, "", 0)
	}
	if _, err := m.Provision.Env(place); err != nil {
		a.complain(err) // the folder is of use without a port
	}
	return a.caller.Move(place.Worktree, place.Session.ID, m.Provision.Port(place.Session.ID))
}

func (a *app) pathCommand() *cli.Command {
	return &cli.Command{
		Name: "path", ArgsUsage: "[SESSION|BRANCH]",
		Usage:       "print the path of a session's worktree, for scripts",
		Description: "The default is the current session.\n\n" + `Example: code "$(git shepherd path fix-login)"`,
		Flags:       []cli.Flag{jsonFlag()},
		Action:      a.path,
	}
}

func (a *app) path(c *cli.Context) error {
	names, err := atMost(c, 1)
	if err != nil {
		return err
	}
	m, err := a.open(c)
	if err != nil {
		return err
	}
	place, err := m.Place(c.Context, names...)
	if err != nil {
		return err
	}
	return a.show(c, report.NewPath(m, place), func() { a.out.Path(place.Worktree) })
}
