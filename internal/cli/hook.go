package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
)

// hookCommand is what the hooks' scripts call. It exits with 1 only to refuse a push.
func (p *program) hookCommand() *cli.Command {
	hook := func(name string, run func(*cli.Context) error) *cli.Command {
		return &cli.Command{Name: name, SkipFlagParsing: true, Action: func(c *cli.Context) error {
			if os.Getenv(git.OwnCall) != "" {
				return nil
			}
			err := run(c)
			if err != nil && !errors.Is(err, exitNo) {
				p.relay(nil, err)
				return nil // a fault of ours never fails a push or a pull
			}
			return err
		}}
	}
	return &cli.Command{Name: "hook", Hidden: true, Subcommands: []*cli.Command{hook("pre-push", p.prePush), hook("post-merge", p.postMerge)}}
}

// relay passes on what an unattended step has to say. Its failure is not the command's.
func (p *program) relay(said []string, fault error) {
	for _, line := range said {
		p.hint("git shepherd: %s", line)
	}
	if fault != nil {
		p.complain(fmt.Errorf("warning: %w", fault))
	}
}

func (p *program) postMerge(c *cli.Context) error {
	m, err := p.open(c)
	if err != nil {
		return err
	}
	p.relay(hooks.PostMerge(c.Context, m, cmp.Or(c.Args().First(), os.Getenv("PRE_COMMIT_IS_SQUASH_MERGE")) == "1"))
	return nil
}

func (p *program) prePush(c *cli.Context) error {
	remote, input := c.Args().First(), io.Reader(os.Stdin)
	if remote == "" {
		remote, input = hooks.PreCommitPush()
	}
	pushes, err := hooks.ParsePushes(input)
	if err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	verdict, fault := hooks.PrePush(c.Context, m, remote, pushes)
	p.relay(append(verdict.Warnings, verdict.Refusals...), fault)
	return answer(len(verdict.Refusals) == 0, nil)
}
