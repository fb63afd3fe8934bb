package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func (p *program) recallSearchCommand() *cli.Command {
	return &cli.Command{
		Name: "search", ArgsUsage: "TEXT [SESSION|BRANCH]",
		Usage: "find the conversations that mention something, or the turns of one",
		Description: "It ignores case. It reads every project, " +
			"unless you name a session, branch, folder or conversation.\n\n" +
			"Example: git shepherd recall search 'connection reset'",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "regex", Usage: "take the text for a regular expression, in Go's syntax"},
			limitFlag(), jsonFlag(),
		},
		Action: p.recallSearch,
	}
}

func (p *program) recallSearch(c *cli.Context) error {
	if c.Args().First() == "" {
		return errors.New("say what to search for; see `git shepherd recall search -h`")
	}
	if _, err := atMost(c, 2); err != nil {
		return err
	}
	found, err := app.RecallSearch(c.Context, app.RecallSearchRequest{
		Recalling: p.recalling(c.Args().Get(1)),
		Text:      c.Args().First(),
		Regex:     c.Bool("regex"),
		Limit:     c.Int("limit"),
	})
	if err != nil {
		return err
	}
	if matches := found.InOne; matches != nil {
		return answer(matches.Total > 0, p.show(c, matches, func() { p.printMatches(matches.Matches) }))
	}
	hits := found.AmongMany
	return answer(hits.Total > 0, p.show(c, hits, func() { p.printHits(hits.Hits) }))
}

func (p *program) printHits(hits recalled.Hits) {
	for _, hit := range hits.Hits {
		matching := display.Count(hit.MatchCount, "matching turn")
		p.out.Styled(display.Cyan, "%s  %s, %s in %s", hit.ID, whenWritten(hit.Written), matching, hit.Dir)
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
		p.hint("Next: git shepherd recall read %s %d", hits.Hits[0].ID[:recalled.ShortID], hits.Hits[0].Index)
	}
}

func (p *program) printMatches(found recalled.Matches) {
	var rows [][]display.Cell
	for _, match := range found.Matches {
		rows = append(rows, turnRow(match.Place, match.Snippet))
	}
	p.out.Table(rows).Print(rows...)
	p.hint("%d of %s shown.", len(rows), display.Count(found.Total, "matching turn"))
	p.hintSkipped(found.Skipped)
}
