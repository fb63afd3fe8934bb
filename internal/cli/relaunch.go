package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) relaunchCommand() *cli.Command {
	return &cli.Command{
		Name: "relaunch", ArgsUsage: "[SESSION] [-- ARGUMENTS…]",
		Usage: "start a session's task afresh, and discard the original, with an undo",
		Description: "The prompt, settings and images carry over; flags override them, and images given replace the carried ones.\n\n" +
			"Example: git shepherd relaunch login-bug --model opus",
		Flags: append(append(taskFlags(), gateFlags()...),
			&cli.BoolFlag{Name: "no-images", Usage: "carry no images"},
			&cli.BoolFlag{Name: "stage", Usage: "only copy the session's images out for editing, and print their paths"},
			&cli.StringFlag{Name: "repo", Usage: "start it in the repository at `PATH`"},
			baseFlag(), jsonFlag()),
		Action: p.relaunch,
	}
}

func (p *program) relaunch(c *cli.Context) error {
	name, args, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	f, seat, err := p.openSeat(c, name)
	if err != nil {
		return err
	}
	if f.Sweeper.Policy.Base = ""; c.Bool("stage") { // --base is the new session's
		return p.stage(c, seat)
	}
	if c.IsSet("repo") {
		m, err := wiring.Open(c.Context, c.String("repo"))
		if err != nil {
			return fmt.Errorf("--repo %s: %w", c.String("repo"), err)
		}
		if f, err = wiring.Fleet(c.Context, m); err != nil {
			return err
		}
	}
	here := seat.Here()
	if c.IsSet("here") {
		here = c.Bool("here")
	}
	request, err := seat.Again(c.Context, f, here)
	if c.Bool("no-images") {
		request.Images = nil
	}
	if err = errors.Join(err, override(c, &request)); err != nil {
		return err
	}
	if len(args) > 0 {
		request.Args = args
	}
	p.progress.Set("starting " + request.Kind)
	fresh, original, err := seat.Relaunch(c.Context, f, request)
	if err != nil {
		return err
	}
	return answer(len(original.Reaped) == 1 && f.Provision.Unready(fresh.ID()) == nil, p.show(c, report.NewRelaunch(fresh, original), func() {
		p.printAgent("Started", fresh)
		p.printArchived(original, "Discarded")
	}))
}

func (p *program) stage(c *cli.Context, seat *fleet.Seat) error {
	for _, name := range c.LocalFlagNames() {
		if name != "stage" && name != "json" {
			return fmt.Errorf("--stage starts nothing, so --%s has no effect; pass it to the relaunch that follows", name)
		}
	}
	if p.afterDashes > 0 {
		return errors.New("--stage starts nothing, so the agent's arguments have no effect; pass them to the relaunch that follows")
	}
	paths, err := seat.StageImages()
	if err != nil {
		return err
	}
	return p.show(c, report.NewStaged(paths), func() {
		for _, path := range paths {
			p.out.Line("%s", path)
		}
		p.hint("Staged %s, for 24 hours. Pass those to keep to `git shepherd relaunch %s --image FILE`.", display.Count(len(paths), "image"), seat.ID())
	})
}
