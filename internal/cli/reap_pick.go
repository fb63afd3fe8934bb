package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

// pickToReap lets the user tick items of the plan, and returns their keys. With none, it returns an exit code.
func (p *program) pickToReap(ctx context.Context, request app.ReapRequest) ([]string, error) {
	noTerminal := fmt.Errorf("--interactive: %w; name what to reap, or see the plan with --dry-run", ui.ErrNoTerminal)
	if !ui.Interactive() {
		return nil, noTerminal
	}
	request.DryRun = true
	plan, err := app.Reap(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(plan.Reaped) == 0 {
		p.hint("Nothing is reapable; `git shepherd list` says why.")
		return nil, exitCode(0)
	}
	keys, err := p.pick(ctx, "Reap", plan.Reaped)
	switch {
	case errors.Is(err, ui.ErrNoTerminal):
		return nil, noTerminal
	case err != nil:
		return nil, err
	case len(keys) == 0:
		p.hint("Nothing was reaped.")
		return nil, exitNo
	}
	return keys, nil
}

// pick lets the user tick any number of items, and returns their keys.
func (p *program) pick(ctx context.Context, title string, items []report.Removed) ([]string, error) {
	if err := p.flush(); err != nil {
		return nil, err
	}
	picker := ui.Picker{Title: title, Several: true}
	for _, item := range items {
		picker.Choices = append(picker.Choices, ui.Choice{
			Name:   item.Row.Label,
			Age:    display.Age(item.Row.Active, time.Now()),
			Detail: item.Row.Reason,
		})
	}
	picked, err := picker.Run(ctx)
	var keys []string
	for _, i := range picked {
		keys = append(keys, items[i].Row.Key)
	}
	return keys, err
}
