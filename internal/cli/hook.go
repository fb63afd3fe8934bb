package cli

import (
	"cmp"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

// hookCommand is what the hooks' scripts call. It exits with 1 only to refuse a push.
func (p *program) hookCommand() *cli.Command {
	return &cli.Command{Name: "hook", Hidden: true, Subcommands: []*cli.Command{
		{Name: "pre-push", SkipFlagParsing: true, Action: p.prePush},
		{Name: "post-merge", SkipFlagParsing: true, Action: p.postMerge},
	}}
}

func (p *program) prePush(c *cli.Context) error {
	request := app.PrePushRequest{Caller: p.asCaller(), Remote: c.Args().First(), Refs: os.Stdin}
	return answer(app.PrePush(c.Context, request), nil)
}

func (p *program) postMerge(c *cli.Context) error {
	// The pre-commit framework passes git's argument on in the environment.
	squashFlag := cmp.Or(c.Args().First(), os.Getenv("PRE_COMMIT_IS_SQUASH_MERGE"))
	app.PostMerge(c.Context, app.PostMergeRequest{Caller: p.asCaller(), Squashed: squashFlag == "1"})
	return nil
}
