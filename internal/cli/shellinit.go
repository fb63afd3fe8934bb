package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/cli/shell"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) shellInitCommand() *cli.Command {
	return &cli.Command{
		Name: "shell-init", ArgsUsage: "SHELL",
		Usage: "print the code that lets start and switch change folder, and completes",
		Description: "The shell is bash, zsh or fish. In fish, pipe the code to `source`.\n\n" +
			`Example: eval "$(git shepherd shell-init zsh)"`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "completion", Usage: "print only the completion, and define no git function"},
		},
		Action: p.shellInit,
	}
}

func (p *program) shellInit(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	script := shell.Script
	if c.Bool("completion") {
		script = shell.Completion
	}
	code, err := script(c.Args().First())
	if err == nil {
		_, err = fmt.Fprint(p.out, code)
	}
	return err
}

// shellAdvice says how to load the integration into the user's shell.
func shellAdvice() string {
	line, file := shell.StartUpLine(filepath.Base(os.Getenv("SHELL")))
	return fmt.Sprintf("add `%s` to %s", line, file)
}

func (p *program) completeCommand() *cli.Command {
	return &cli.Command{
		Name: "complete", Hidden: true, SkipFlagParsing: true, HideHelp: true,
		Usage: "list what the last of the words could become, for the shells' completion",
		Action: func(c *cli.Context) error {
			for _, found := range shell.Complete(c.Context, p.commands(), c.Args().Slice()) {
				if found == shell.Files {
					p.out.Line("%s", found.Word)
				} else if display.Safe(found.Word) == found.Word {
					p.out.Line("%s\t%s", found.Word, display.Safe(found.Description))
				}
			}
			return nil
		},
	}
}
