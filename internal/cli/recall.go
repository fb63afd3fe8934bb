package cli

import (
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

func (p *program) recallCommand() *cli.Command {
	return &cli.Command{
		Name: "recall", ArgsUsage: "[SESSION|BRANCH]",
		UsageText: "git shepherd recall [SESSION|BRANCH] [FLAGS]\ngit shepherd recall search|outline|read …",
		Usage:     "catch up on what Claude Code did here, or in a session or on a branch",
		Description: "The session or branch may have been reaped. A folder (. or /src/app) or the first 8 characters of a conversation's ID\n" +
			"can stand in its place. The default is this session, or this checkout. It only reads, and exits with 1 if it finds nothing.\n\n" +
			"Example: git shepherd recall fix-login",
		Flags: []cli.Flag{
			mostFlag(), &cli.BoolFlag{Name: "headless", Usage: "include the conversations that a program started"}, jsonFlag(),
		},
		Subcommands: []*cli.Command{p.recallSearchCommand(), p.recallOutlineCommand(), p.recallReadCommand()},
		Action:      p.recall,
	}
}

func mostFlag() cli.Flag {
	return &cli.IntFlag{Name: "limit", Usage: "show at most `N`", DefaultText: "a screenful or so"}
}

// subject finds what the argument at a position names, for a command that takes so many.
func (p *program) subject(c *cli.Context, position, arguments int) (recall.Subject, error) {
	if _, err := atMost(c, arguments); err != nil {
		return recall.Subject{}, err
	}
	p.progress.Set("reading transcripts")
	return recall.Find(c.Context, c.Args().Get(position), func() (*session.Manager, error) { return p.open(c) })
}

func (p *program) recall(c *cli.Context) error {
	subject, err := p.subject(c, 0, 1)
	if err != nil {
		return err
	}
	opts := transcript.DigestOptions{N: c.Int("limit"), IncludeHeadless: c.Bool("headless")}
	if !c.Args().Present() {
		opts.Except = os.Getenv("CLAUDE_CODE_SESSION_ID")
	}
	digest, err := subject.Digest(c.Context, opts)
	if err != nil {
		return err
	}
	return answer(len(digest.Summaries) > 0, p.show(c, digest, func() { p.printDigest(digest) }))
}

func (p *program) printDigest(d recall.Digest) {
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
		p.hint("%s not read; --limit goes up to %d, and `recall search` reads all.", display.Count(d.Unread, "older conversation"), transcript.MaxDigest)
	}
	if d.HeadlessSkipped > 0 {
		p.hint("Left out %s that a program started; --headless shows those too.", display.Count(d.HeadlessSkipped, "conversation"))
	}
	p.hintSkipped(d.Skipped)
	if len(d.Summaries) > 0 {
		p.hint("Next: git shepherd recall outline %s", d.Summaries[0].ID[:recall.ShortID])
	}
}

func (p *program) printConversation(s transcript.Summary) {
	note := ""
	if s.CatchUp {
		note = ", only catching up"
	}
	p.out.Line("")
	p.out.Styled(display.Cyan, "%s  %s, %s%s", s.ID, whenWritten(s.Written), display.Count(s.Turns, "turn"), note)
	field := func(name string, anchor *transcript.Anchor) {
		if anchor != nil {
			p.out.Line("  %-9s %s [#%d]", name, anchor.Text, anchor.Index)
		}
	}
	// The newest of a list says the most about where the work stands.
	newest := func(name string, anchors []transcript.Anchor) {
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

func whenWritten(w transcript.Written) string { return w.Time.Local().Format("2006-01-02 15:04") }

func (p *program) hintSkipped(skipped transcript.Skipped) {
	if what := skipped.String(); what != "" {
		p.hint("Skipped %s.", what)
	}
}
