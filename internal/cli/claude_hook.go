package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// claudeHookCommand is what the plugin's hooks call.
func (p *program) claudeHookCommand() *cli.Command {
	return &cli.Command{Name: "claude-hook", Hidden: true, Action: p.claudeHook}
}

// claudeHook never exits with 2, which Claude Code takes for a veto.
func (p *program) claudeHook(c *cli.Context) error {
	output, err := app.ClaudeHook(c.Context, os.Stdin)
	if err != nil {
		p.complain(err)
		return exitNo
	}
	if output == nil {
		return nil
	}
	return p.out.JSON(output)
}
