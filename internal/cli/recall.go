package cli

import (
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func (p *program) recallCommand() *cli.Command {
	return &cli.Command{
		Name: "recall", ArgsUsage: "[SESSION|BRANCH]",
		UsageText: "git shepherd recall [SESSION|BRANCH] [FLAGS]\ngit shepherd recall search|outline|read …",
		Usage:     "catch up on what Claude Code did here, or in a session or on a branch",
		Description: "The session or branch may have been reaped. " +
			"A folder (. or /src/app) or the first 8 characters of a conversation's ID\n" +
			"can stand in its place. The default is this session, or this checkout. " +
			"It only reads, and exits with 1 if it finds nothing.\n\n" +
			"Example: git shepherd recall fix-login",
		Flags: []cli.Flag{
			limitFlag(),
			&cli.BoolFlag{Name: "headless", Usage: "include the conversations that a program started"},
			jsonFlag(),
		},
		Subcommands: []*cli.Command{p.recallSearchCommand(), p.recallOutlineCommand(), p.recallReadCommand()},
		Action:      p.recall,
	}
}

func limitFlag() cli.Flag {
	return &cli.IntFlag{Name: "limit", Usage: "show at most `N`", DefaultText: "a screenful or so"}
}

func (p *program) recalling(subject string) app.Recalling {
	return app.Recalling{Caller: p.asCaller(), Subject: subject}
}

func (p *program) recall(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	request := app.RecallRequest{
		Recalling: p.recalling(c.Args().First()),
		Limit:     c.Int("limit"),
		Headless:  c.Bool("headless"),
	}
	if request.Subject == "" {
		request.Except = os.Getenv("CLAUDE_CODE_SESSION_ID")
	}
	digest, err := app.Recall(c.Context, request)
	if err != nil {
		return err
	}
	return answer(len(digest.Summaries) > 0, p.show(c, digest, func() { p.printDigest(digest) }))
}

func (p *program) printDigest(d *recalled.SubjectDigest) {
	switch {
	case len(d.Summaries) == 0:
		p.hint("No conversation found for %s. `git shepherd recall search WORD` looks everywhere.", d.Subject)
	case d.Subject.Run != "":
		p.out.Styled(display.Bold, "%s, reaped %s", d.Subject, d.Subject.Reaped.Local().Format(time.DateOnly))
	default:
		p.out.Styled(display.Bold, "%s", d.Subject)
	}
	for _, summary := range d.Summaries {
		p.printConversation(summary)
	}
	if d.Truncated {
		p.hint("%s not read; --limit goes up to %d, and `recall search` reads all.",
			display.Count(d.Unread, "older conversation"), recalled.MaxDigest)
	}
	if d.HeadlessSkipped > 0 {
		p.hint("Left out %s that a program started; --headless shows those too.",
			display.Count(d.HeadlessSkipped, "conversation"))
	}
	p.hintSkipped(d.Skipped)
	if len(d.Summaries) > 0 {
		p.hint("Next: git shepherd recall outline %s", d.Summaries[0].ID[:recalled.ShortID])
	}
}

func (p *program) printConversation(s recalled.Summary) {
	note := ""
	if s.CatchUp {
		note = ", only catching up"
	}
	p.out.Line("")
	p.out.Styled(display.Cyan, "%s  %s, %s%s", s.ID, whenWritten(s.Written), display.Count(s.Turns, "turn"), note)
	field := func(name string, anchor *recalled.Anchor) {
		if anchor != nil {
			p.out.Line("  %-9s %s [#%d]", name, anchor.Text, anchor.Index)
		}
	}
	// The newest of a list says the most about where the work stands.
	newest := func(name string, anchors []recalled.Anchor) {
		if len(anchors) > 0 {
			field(name, &anchors[len(anchors)-1])
		}
	}
	field("asked", s.Ask)
	field("ended", s.LastState)
	newest("commit", s.Anchors.Commits)
	newest("tests", s.Anchors.Tests)
	newest("error", s.Anchors.Errors)
	var files []string
	for _, file := range s.Anchors.Files {
		files = append(files, file.Text[strings.LastIndexAny(file.Text, `/\`)+1:])
	}
	if more := s.Anchors.Omitted["files"]; more > 0 {
		files = append(files, "and "+display.Count(more, "other"))
	}
	if len(files) > 0 {
		p.out.Line("  %-9s %s", "files", strings.Join(files, ", "))
	}
}

func whenWritten(w recalled.Written) string { return w.Time.Local().Format("2006-01-02 15:04") }

func (p *program) hintSkipped(skipped recalled.Skipped) {
	if what := skipped.String(); what != "" {
		p.hint("Skipped %s.", what)
	}
}
