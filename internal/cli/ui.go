package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/ui"
)

func (p *program) uiCommand() *cli.Command {
	flags := slices.DeleteFunc(planFlags(), func(flag cli.Flag) bool {
		return slices.Contains([]string{"full", "json"}, flag.Names()[0])
	})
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
	options := planOptions(c)
	first, err := app.TakeSnapshot(c.Context, app.SnapshotRequest{
		Caller:      p.asCaller(),
		PlanOptions: options,
		NamesOnly:   true,
	})
	if err != nil {
		return err
	}
	options.Fetch = false // Once is enough.
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	// Left standing in a worktree, the commands that the dashboard runs would make that session live.
	if err := errors.Join(p.flush(), os.Chdir(first.Root)); err != nil {
		return err
	}
	dashboard := ui.Dashboard{
		First:     first,
		Options:   options,
		Explain:   func(why *report.Why) string { return explanation(why, samePlanFlags(c)) },
		Program:   binary,
		PlanFlags: planArguments(c),
	}
	place, err := dashboard.Run(c.Context)
	if errors.Is(err, ui.ErrNoTerminal) {
		return fmt.Errorf("%w; use `git shepherd list`", err)
	}
	if err != nil || place == nil {
		return err
	}
	return p.moveTo(c.Context, place.Named)
}

// explanation returns what why prints, short of the diff.
func explanation(why *report.Why, flags string) string {
	var text strings.Builder
	onto := &program{out: display.NewPrinter(&text)}
	onto.printExplanation(why, flags)
	_ = onto.out.Flush() // A strings.Builder takes every write.
	return text.String()
}
