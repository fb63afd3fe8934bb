package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/ui"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) uiCommand() *cli.Command {
	flags := slices.DeleteFunc(planFlags(), func(flag cli.Flag) bool { return slices.Contains([]string{"full", "json"}, flag.Names()[0]) })
	return &cli.Command{
		Name:        "ui",
		Usage:       "watch and steer every session and branch on a live dashboard",
		Description: "Those that need a person come first. Press ? for the keys.\n\nExample: git shepherd ui --history",
		Flags:       flags,
		Action:      p.ui,
	}
}

func (p *program) ui(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	// Left standing in a worktree, the commands that the dashboard runs would make that session live.
	program, err := os.Executable()
	if err = errors.Join(err, p.flush(), os.Chdir(m.Repo.Root)); err != nil {
		return err
	}
	place, err := ui.Dashboard{
		Label: label, Program: program, PlanFlags: planArguments(c),
		Open: func(ctx context.Context) (*fleet.Fleet, error) {
			m, err := wiring.Open(ctx, m.Repo.Root)
			if err == nil {
				err = applyPolicyFlags(c, &m.Sweeper.Policy)
			}
			if err != nil {
				return nil, err
			}
			return wiring.Fleet(ctx, m)
		},
		Why: func(ctx context.Context, m *session.Manager, e sweep.Entry) (string, error) {
			return explain(ctx, m, e, samePlanFlags(c))
		},
	}.Run(c.Context)
	if errors.Is(err, ui.ErrNoTerminal) {
		return fmt.Errorf("%w; use `git shepherd list`", err)
	}
	if err != nil || place.Worktree == "" {
		return err
	}
	return p.moveTo(m, place)
}

// explain returns what why prints about an entry, short of the diff.
func explain(ctx context.Context, m *session.Manager, e sweep.Entry, flags string) (string, error) {
	why, err := report.NewWhy(ctx, m.Repo, e)
	if err != nil {
		return "", err
	}
	why.Ask, why.LastAnswer = recall.Gist(ctx, m, e)
	var text strings.Builder
	onto := &program{out: display.NewPrinter(&text)}
	onto.printVerdict(e, why)
	onto.printHolds(e, flags)
	err = onto.out.Flush()
	return text.String(), err
}
