package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gitshepherd/git-shepherd/internal/mcp"
)

func (p *program) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve sessions, panes and past conversations to a coding agent",
		Description: "It speaks the Model Context Protocol on standard input and output, " +
			"so the agent is the one to run it.\n\n" +
			"Example: codex mcp add shepherd -- git shepherd mcp",
		Action: p.mcp,
	}
}

func (p *program) mcp(c *cli.Context) error {
	if _, err := atMost(c, 0); err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		p.hint("Waiting for an MCP client on standard input; Ctrl+D ends this. See `git shepherd mcp -h`.")
	}
	if err := mcp.Serve(c.Context, os.Stdin, os.Stdout, thisBuild().Version); err != nil && c.Err() == nil {
		return fmt.Errorf("the MCP client's connection failed: %w", err)
	}
	return nil
}
