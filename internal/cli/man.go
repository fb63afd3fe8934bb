package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/cli/manual"
)

func (p *program) manCommand() *cli.Command {
	return &cli.Command{
		Name:        "man",
		Usage:       "install the man pages, which `git shepherd --help` needs",
		Description: "Example: git shepherd man install",
		Subcommands: []*cli.Command{{
			Name: "install", ArgsUsage: "[DIR]", Usage: "write the man pages",
			Description: "The default is share/man beside the bin folder that has git-shepherd, " +
				"where man finds them by itself.\n\n" +
				"Example: git shepherd man install ~/.local/share/man",
			Action: p.installMan,
		}, {
			Name: "markdown", Usage: "print the same text as one page of Markdown",
			Description: "Example: git shepherd man markdown > commands.md",
			Action: func(c *cli.Context) error {
				_, err := atMost(c, 0)
				if err == nil {
					_, err = fmt.Fprint(p.out, manual.Markdown(p.root()))
				}
				return err
			},
		}},
	}
}

func (p *program) installMan(c *cli.Context) error {
	_, err := atMost(c, 1)
	dir := c.Args().First()
	if err == nil && dir == "" {
		dir, err = manual.UsualDir()
	}
	if err != nil {
		return err
	}
	count, err := manual.Install(p.root(), dir)
	if err == nil {
		p.out.Line("Wrote %d man pages under %s.", count, dir)
		p.hint("If `git shepherd --help` does not find them, add that folder to MANPATH.")
	}
	return err
}
