package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/transcript"
)

func (a *app) recallSearchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", ArgsUsage: "TEXT [SESSION|BRANCH]",
		Usage: "find the conversations that mention something, or the turns of one",
		Description: "It ignores case. It reads every project, unless you name a session, branch, folder or conversation.\n\n" +
			"Example: git shepherd recall search 'connection reset'",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "regex", Usage: "take the text for a regular expression, in Go's syntax"}, mostFlag(), jsonFlag()},
		Action: a.recallSearch,
	}
}

func (a *app) recallSearch(c *cli.Context) error {
	query, opts := transcript.Query{Text: c.Args().First(), Regex: c.Bool("regex")}, transcript.SearchOptions{Limit: c.Int("limit")}
	if query.Text == "" {
		return errors.New("say what to search for; see `git shepherd recall search -h`")
	}
	if c.NArg() == 1 {
		a.progress.Set("reading transcripts")
		hits, err := transcript.Default().Search(c.Context, query, opts)
		return a.showHits(c, hits, err)
	}
	subject, err := a.subject(c, 1, 2)
	if err != nil {
		return err
	}
	if subject.IsConversation() {
		return a.searchConversation(c, subject.Conversations[0], query)
	}
	hits, err := transcript.SearchIn(c.Context, subject.Conversations, query, opts)
	return a.showHits(c, hits, err)
}

func (a *app) showHits(c *cli.Context, hits transcript.Hits, err error) error {
	if err != nil {
		return err
	}
	document := struct {
		Schema string `json:"schema"`
		transcript.Hits
	}{"git-shepherd.recall-hits.v1", hits}
	return answer(hits.Total > 0, a.show(c, document, func() {
		for _, hit := range hits.Hits {
			a.out.Styled(display.Cyan, "%s  %s, %s in %s", hit.ID, whenWritten(hit.Written), display.Count(hit.MatchCount, "matching turn"), hit.Dir)
			a.out.Line("  #%d %s: %s", hit.Index, speaker(hit.Place), hit.Snippet)
		}
		a.hint("%d of %s matched.", hits.Total, display.Count(hits.Scanned, "conversation"))
		if hits.Truncated {
			a.hint("Only the newest %d are shown; search for something rarer, or name a session or folder.", len(hits.Hits))
		}
		if hits.ScanTruncated {
			a.hint("Older conversations were not read; name a session or folder.")
		}
		a.hintSkipped(hits.Skipped)
		if len(hits.Hits) > 0 {
			a.hint("Next: git shepherd recall read %s %d", hits.Hits[0].ID[:recall.ShortID], hits.Hits[0].Index)
		}
	}))
}

func (a *app) searchConversation(c *cli.Context, conversation transcript.Conversation, query transcript.Query) error {
	found, err := conversation.Search(c.Context, query, c.Int("limit"))
	if err != nil {
		return err
	}
	document := struct {
		ofConversation
		transcript.Matches
	}{ofConversation{"git-shepherd.recall-matches.v1", conversation.ID}, found}
	return answer(found.Total > 0, a.show(c, document, func() {
		var rows [][]display.Cell
		for _, match := range found.Matches {
			rows = append(rows, turnRow(match.Place, match.Snippet))
		}
		a.out.Table(rows).Print(rows...)
		a.hint("%d of %s shown.", len(rows), display.Count(found.Total, "matching turn"))
		a.hintSkipped(found.Skipped)
	}))
}
