package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

const neverTyped = "Nothing is typed into a dialog, over half-typed text, or into a pane whose agent has exited. " +
	"It exits with 1 if a message is not delivered.\n\n"

func (p *program) replyCommand() *cli.Command {
	return &cli.Command{
		Name:        "reply",
		ArgsUsage:   "SESSION [TEXT…]",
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
	request := app.ReplyRequest{SessionRequest: p.sessionNamed(c.Args().First()), Text: text}
	outcomes, err := app.Reply(c.Context, request)
	if err != nil {
		return err
	}
	return p.showResults(c, outcomes, "not delivered", "")
}

func (p *program) broadcastCommand() *cli.Command {
	return &cli.Command{
		Name:        "broadcast",
		ArgsUsage:   "TEXT [SESSION…]",
		Usage:       "send one message to many agents (default: all that have a pane)",
		Description: neverTyped + "Example: git shepherd broadcast 'main has moved: rebase before you push.'",
		Flags:       promptFlags(everywhereFlag(), jsonFlag()),
		Action:      p.broadcast,
	}
}

func (p *program) broadcast(c *cli.Context) error {
	text, err := promptText(c)
	if err != nil {
		return err
	}
	names := c.Args().Slice()
	if text == "" {
		text = c.Args().First()
		names = c.Args().Tail()
	}
	outcomes, err := app.Broadcast(c.Context, app.MessageRequest{Agents: p.agentsNamed(c, names), Text: text})
	if outcomes == nil {
		return err
	}
	shown := p.showResults(c, outcomes, "not delivered", fmt.Sprintf("Sent %d of %d.", *outcomes.Sent, outcomes.Total))
	return cmp.Or(err, shown)
}
