package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

func (p *program) recallSearchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", ArgsUsage: "TEXT [SESSION|BRANCH]",
		Usage: "find the conversations that mention something, or the turns of one",
		Description: "It ignores case. It reads every project, unless you name a session, branch, folder or conversation.\n\n" +
			"Example: git shepherd recall search 'connection reset'",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "regex", Usage: "take the text for a regular expression, in Go's syntax"}, mostFlag(), jsonFlag()},
		Action: p.recallSearch,
	}
}

func (p *program) recallSearch(c *cli.Context) error {
	query, opts := transcript.Query{Text: c.Args().First(), Regex: c.Bool("regex")}, transcript.SearchOptions{Limit: c.Int("limit")}
	if query.Text == "" {
		return errors.New("say what to search for; see `git shepherd recall search -h`")
	}
	if c.NArg() == 1 {
		p.progress.Set("reading transcripts")
		hits, err := transcript.Default().Search(c.Context, query, opts)
		return p.showHits(c, hits, err)
	}
	subject, err := p.subject(c, 1, 2)
	if err != nil {
		return err
	}
	if subject.IsConversation() {
		return p.searchConversation(c, subject.Conversations[0], query)
	}
	hits, err := transcript.SearchIn(c.Context, subject.Conversations, query, opts)
	return p.showHits(c, hits, err)
}

func (p *program) showHits(c *cli.Context, hits transcript.Hits, err error) error {
	if err != nil {
		return err
	}
	document := struct {
		Schema string `json:"schema"`
		transcript.Hits
	}{"git-shepherd.recall-hits.v1", hits}
	return answer(hits.Total > 0, p.show(c, document, func() {
		for _, hit := range hits.Hits {
			p.out.Styled(display.Cyan, "%s  %s, %s in %s", hit.ID, whenWritten(hit.Written), display.Count(hit.MatchCount, "matching turn"), hit.Dir)
			p.out.Line("  #%d %s: %s", hit.Index, speaker(hit.Place), hit.Snippet)
		}
		p.hint("%d of %s matched.", hits.Total, display.Count(hits.Scanned, "conversation"))
		if hits.Truncated {
			p.hint("Only the newest %d are shown; search for something rarer, or name a session or folder.", len(hits.Hits))
		}
		if hits.ScanTruncated {
			p.hint("Older conversations were not read; name a session or folder.")
		}
		p.hintSkipped(hits.Skipped)
		if len(hits.Hits) > 0 {
			p.hint("Next: git shepherd recall read %s %d", hits.Hits[0].ID[:recall.ShortID], hits.Hits[0].Index)
		}
	}))
}

func (p *program) searchConversation(c *cli.Context, conversation transcript.Conversation, query transcript.Query) error {
	found, err := conversation.Search(c.Context, query, c.Int("limit"))
	if err != nil {
		return err
	}
	document := struct {
		ofConversation
		transcript.Matches
	}{ofConversation{"git-shepherd.recall-matches.v1", conversation.ID}, found}
	return answer(found.Total > 0, p.show(c, document, func() {
		var rows [][]display.Cell
		for _, match := range found.Matches {
			rows = append(rows, turnRow(match.Place, match.Snippet))
		}
		p.out.Table(rows).Print(rows...)
		p.hint("%d of %s shown.", len(rows), display.Count(found.Total, "matching turn"))
		p.hintSkipped(found.Skipped)
	}))
}
