package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

// pickToReap lets the user tick entries of the plan, and returns their names. With none, it returns an exit code.
func (p *program) pickToReap(c *cli.Context, m *session.Manager, names []string) ([]string, error) {
	noTerminal := fmt.Errorf("--interactive: %w; name what to reap, or see the plan with --dry-run", ui.ErrNoTerminal)
	if !ui.Interactive() {
		return nil, noTerminal
	}
	plan, err := m.Reap(c.Context, c.String("remote"), true, names...)
	if err = errors.Join(err, p.flush()); err != nil {
		return nil, err
	}
	if len(plan.Reaped) == 0 {
		p.hint("Nothing is reapable; `git shepherd list` says why.")
		return nil, exitCode(0)
	}
	picker := ui.Picker{Title: "Reap", Several: true}
	for _, e := range plan.Reaped {
		picker.Choices = append(picker.Choices, ui.Choice{Name: label(e), Age: display.Age(e.Active, time.Now()), Detail: reason(e)})
	}
	picked, err := picker.Run(c.Context)
	switch {
	case errors.Is(err, ui.ErrNoTerminal):
		return nil, noTerminal
	case err != nil:
		return nil, err
	case len(picked) == 0:
		p.hint("Nothing was reaped.")
		return nil, exitNo
	}
	names = nil
	for _, i := range picked {
		names = append(names, ui.Key(plan.Reaped[i]))
	}
	return names, nil
}
