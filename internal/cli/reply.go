package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

const neverTyped = "Nothing is typed into a dialog, over half-typed text, or into a pane whose agent has exited. It exits with 1 if a message is not delivered.\n\n"

func (p *program) replyCommand() *cli.Command {
	return &cli.Command{
		Name: "reply", ArgsUsage: "SESSION [TEXT…]",
		Usage:       "send a message to a session's agent",
		Description: neverTyped + "Example: git shepherd reply login-bug 'Also cover the expired token.'",
		Flags:       promptFlags(jsonFlag()),
		Action:      p.reply,
	}
}

func (p *program) reply(c *cli.Context) error {
	if !c.Args().Present() {
		return errors.New("name the session to reply to; see `git shepherd list`")
	}
	text, err := promptText(c, c.Args().Tail()...)
	if err != nil {
		return err
	}
	_, seat, err := p.openSeat(c, c.Args().First())
	if err != nil {
		return err
	}
	outcomes, err := fleet.Broadcast(c.Context, []*fleet.Seat{seat}, text)
	if err != nil {
		return err
	}
	return p.showOutcomes(c, report.NewOutcomes("reply", outcomes), "not delivered", "")
}

func (p *program) broadcastCommand() *cli.Command {
	return &cli.Command{
		Name: "broadcast", ArgsUsage: "TEXT [SESSION…]",
		Usage:       "send one message to many agents (default: all that have a pane)",
		Description: neverTyped + "Example: git shepherd broadcast 'main has moved: rebase before you push.'",
		Flags:       promptFlags(everywhereFlag(), jsonFlag()),
		Action:      p.broadcast,
	}
}

func (p *program) broadcast(c *cli.Context) error {
	names := c.Args().Slice()
	text, err := promptText(c)
	if err != nil {
		return err
	}
	if text == "" && len(names) > 0 {
		text, names = names[0], names[1:]
	}
	seats, leftOut := p.audience(c, names)
	if leftOut != nil && len(seats) == 0 {
		return leftOut
	}
	outcomes, err := fleet.Broadcast(c.Context, seats, text)
	if err != nil {
		return err
	}
	result := report.NewOutcomes("broadcast", outcomes)
	shown := p.showOutcomes(c, result, "not delivered", fmt.Sprintf("Sent %d of %d.", *result.Sent, result.Total))
	if leftOut != nil {
		return leftOut
	}
	return shown
}

// audience returns the named sessions, or else all that have a pane.
func (p *program) audience(c *cli.Context, names []string) ([]*fleet.Seat, error) {
	if len(names) == 0 {
		seats, err := p.allSeats(c)
		return fleet.Audience(seats), err
	}
	if c.Bool("everywhere") {
		return nil, fmt.Errorf("--everywhere takes no sessions, and %q was given as one; quote the message", names[0])
	}
	f, err := p.openFleet(c)
	if err != nil {
		return nil, err
	}
	return f.Named(c.Context, names...)
}
