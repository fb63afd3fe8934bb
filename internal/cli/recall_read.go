package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func (p *program) recallOutlineCommand() *cli.Command {
	return &cli.Command{
		Name: "outline", ArgsUsage: "[SESSION|BRANCH]",
		Usage: "list what was asked and answered in a conversation, a line a turn",
		Description: "Of several conversations it takes the newest. --full adds the tool calls and the rest.\n\n" +
			"Example: git shepherd recall outline fix-login",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "offset", Usage: "leave out the first `N`"},
			limitFlag(), fullFlag(), jsonFlag(),
		},
		Action: p.recallOutline,
	}
}

func (p *program) recallReadCommand() *cli.Command {
	return &cli.Command{
		Name: "read", ArgsUsage: "SESSION|BRANCH [TURNS]",
		Usage: "print turns of a conversation, word for word",
		Description: "TURNS is 12, 12-20 or 12-, and all of them by default. " +
			"Tools' output is clipped unless you pass --full.\n\n" +
			"Example: git shepherd recall read fix-login 12-20",
		Flags:  []cli.Flag{fullFlag(), jsonFlag()},
		Action: p.recallRead,
	}
}

func (p *program) recallOutline(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	outline, err := app.RecallOutline(c.Context, app.RecallOutlineRequest{
		Recalling: p.recalling(c.Args().First()),
		Offset:    c.Int("offset"),
		Limit:     c.Int("limit"),
		Full:      c.Bool("full"),
	})
	if errors.Is(err, app.ErrNoConversation) {
		return exitNo
	}
	if err != nil {
		return err
	}
	return answer(len(outline.Entries) > 0, p.show(c, outline, func() { p.printOutline(outline) }))
}

func (p *program) printOutline(outline *recalled.ConversationOutline) {
	var rows [][]display.Cell
	for _, entry := range outline.Entries {
		rows = append(rows, turnRow(entry.Place, entry.Preview))
	}
	p.out.Table(rows).Print(rows...)
	p.hintSkipped(outline.Skipped)
	switch {
	case outline.NextOffset != nil:
		p.hint("%d more; --offset %d shows them.", outline.Total-*outline.NextOffset, *outline.NextOffset)
	case len(rows) == 0:
		p.hint("Nothing to show: the outline has %s.", display.Count(outline.Total, "line"))
	default:
		last := outline.Entries[len(rows)-1]
		p.hint("Next: git shepherd recall read %s %d", outline.ID[:recalled.ShortID], last.Index)
	}
}

func (p *program) recallRead(c *cli.Context) error {
	from, to, err := parseTurns(c.Args().Get(1))
	if err != nil {
		return err
	}
	if _, err := atMost(c, 2); err != nil {
		return err
	}
	passage, err := app.RecallRead(c.Context, app.RecallReadRequest{
		Recalling: p.recalling(c.Args().First()),
		From:      from,
		To:        to,
		Full:      c.Bool("full"),
	})
	if errors.Is(err, app.ErrNoConversation) {
		return exitNo
	}
	if err != nil {
		return err
	}
	return answer(len(passage.Turns) > 0, p.show(c, passage, func() { p.printPassage(passage) }))
}

func (p *program) printPassage(passage *recalled.ConversationPassage) {
	for _, turn := range passage.Turns {
		p.out.Styled(display.Cyan, "#%d %s", turn.Index, speaker(turn.Place))
		// Indented, so that no text can pass for the start of a turn.
		for line := range strings.Lines(display.SafeLines(turn.Text)) {
			p.out.Line("  %s", strings.TrimSuffix(line, "\n"))
		}
	}
	p.hintSkipped(passage.Skipped)
	id := passage.ID[:recalled.ShortID]
	switch n := len(passage.Turns); {
	case n == 0:
		p.hint("No such turn; see `git shepherd recall outline %s --full`.", id)
	case passage.Truncated && n == 1:
		p.hint("Cut at %s; the whole turn is in %s.", display.Size(recalled.MaxReadBytes), passage.Path)
	case passage.Truncated:
		p.hint("Cut here. Next: git shepherd recall read %s %d-", id, passage.Turns[n-1].Index)
	}
}

// parseTurns reads "12", "12-20" or "12-". No text means every turn.
func parseTurns(text string) (from, to int, err error) {
	first, last, isRange := strings.Cut(cmp.Or(text, "0-"), "-")
	from, err = strconv.Atoi(strings.TrimPrefix(first, "#"))
	switch {
	case !isRange:
		to = from
	case last == "":
		to = math.MaxInt
	case err == nil:
		to, err = strconv.Atoi(last)
	}
	if err != nil || to < from {
		return 0, 0, fmt.Errorf("%q is not a range of turns; write 12, 12-20 or 12-", text)
	}
	return from, to, nil
}

func turnRow(place recalled.Place, text string) []display.Cell {
	return []display.Cell{
		{Text: "#" + strconv.Itoa(place.Index), Right: true},
		{Text: speaker(place), Style: display.Cyan},
		{Text: text},
	}
}

func speaker(place recalled.Place) string {
	switch place.Role {
	case recalled.RoleText:
		return "assistant"
	case recalled.RoleToolUse:
		return place.Tool
	case recalled.RoleToolResult:
		return place.Tool + " output"
	}
	return string(place.Role)
}
