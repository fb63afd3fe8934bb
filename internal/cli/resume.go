package cli

import "github.com/urfave/cli/v2"

func (a *app) resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", Category: groupSessions, ArgsUsage: "[SESSION] [-- COMMAND…]",
		Usage:       "take a session's lease again, after a crash or a release",
		Description: "Example: git shepherd resume bk79 -- claude --continue",
		Flags:       []cli.Flag{pidFlag(), jsonFlag()},
		Action:      a.resume,
	}
}

func (a *app) resume(c *cli.Context) error {
	name, command, err := a.nameAndCommand(c)
	if err != nil {
		return err
	}
	pid, err := holderPID(c, command)
	if err != nil {
		return err
	}
	m, err := a.open(c)
	if err != nil {
		return err
	}
	entry, err := m.Resume(c.Context, name, pid)
	if err != nil {
		return err
	}
	return a.enter(c, m, entry, "Resumed", command)
}
