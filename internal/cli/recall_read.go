package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
)

func (p *program) recallOutlineCommand() *cli.Command {
	return &cli.Command{
		Name: "outline", ArgsUsage: "[SESSION|BRANCH]",
		Usage: "list what was asked and answered in a conversation, a line a turn",
		Description: "Of several conversations it takes the newest. --full adds the tool calls and the rest.\n\n" +
			"Example: git shepherd recall outline fix-login",
		Flags:  []cli.Flag{&cli.IntFlag{Name: "offset", Usage: "leave out the first `N`"}, mostFlag(), fullFlag(), jsonFlag()},
		Action: p.recallOutline,
	}
}

func (p *program) recallReadCommand() *cli.Command {
	return &cli.Command{
		Name: "read", ArgsUsage: "SESSION|BRANCH [TURNS]",
		Usage: "print turns of a conversation, word for word",
		Description: "TURNS is 12, 12-20 or 12-, and all of them by default. Tools' output is clipped unless you pass --full.\n\n" +
			"Example: git shepherd recall read fix-login 12-20",
		Flags:  []cli.Flag{fullFlag(), jsonFlag()},
		Action: p.recallRead,
	}
}

// ofConversation starts the JSON documents that are about one conversation.
type ofConversation struct {
	Schema string `json:"schema"`
	ID     string `json:"sessionId"`
}

// conversation returns the newest conversation of the first argument.
func (p *program) conversation(c *cli.Context, arguments int) (transcript.Conversation, error) {
	subject, err := p.subject(c, 0, arguments)
	switch {
	case err != nil:
		return transcript.Conversation{}, err
	case len(subject.Conversations) == 0:
		p.hint("No conversation found for %s.", subject)
		return transcript.Conversation{}, exitNo
	case len(subject.Conversations) > 1:
		p.hint("This is %s, the newest of %d for %s.", subject.Conversations[0].ID, len(subject.Conversations), subject)
	}
	return subject.Conversations[0], nil
}

func (p *program) recallOutline(c *cli.Context) error {
	conversation, err := p.conversation(c, 1)
	if err != nil {
		return err
	}
	outline, err := conversation.Outline(c.Context, transcript.OutlineOptions{Offset: c.Int("offset"), Limit: c.Int("limit"), Spine: !c.Bool("full")})
	if err != nil {
		return err
	}
	document := struct {
		ofConversation
		transcript.Outline
	}{ofConversation{"git-shepherd.recall-outline.v1", conversation.ID}, outline}
	return answer(len(outline.Entries) > 0, p.show(c, document, func() {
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
			p.hint("Next: git shepherd recall read %s %d", conversation.ID[:recall.ShortID], outline.Entries[len(rows)-1].Index)
		}
	}))
}

func (p *program) recallRead(c *cli.Context) error {
	const foldedChars = 500
	opts, err := parseTurns(c.Args().Get(1))
	if err != nil {
		return err
	}
	if !c.Bool("full") {
		opts.ResultChars = new(foldedChars)
	}
	conversation, err := p.conversation(c, 2)
	if err != nil {
		return err
	}
	passage, err := conversation.Read(c.Context, opts)
	if err != nil {
		return err
	}
	document := struct {
		ofConversation
		transcript.Passage
	}{ofConversation{"git-shepherd.recall-read.v1", conversation.ID}, passage}
	return answer(len(passage.Turns) > 0, p.show(c, document, func() { p.printPassage(conversation, passage) }))
}

func (p *program) printPassage(conversation transcript.Conversation, passage transcript.Passage) {
	for _, turn := range passage.Turns {
		p.out.Styled(display.Cyan, "#%d %s", turn.Index, speaker(turn.Place))
		// Indented, so that no text can pass for the start of a turn.
		for line := range strings.Lines(display.SafeLines(turn.Text)) {
			p.out.Line("  %s", strings.TrimSuffix(line, "\n"))
		}
	}
	p.hintSkipped(passage.Skipped)
	id := conversation.ID[:recall.ShortID]
	switch n := len(passage.Turns); {
	case n == 0:
		p.hint("No such turn; see `git shepherd recall outline %s --full`.", id)
	case passage.Truncated && n == 1:
		p.hint("Cut at %s; the whole turn is in %s.", display.Size(transcript.MaxReadBytes), conversation.Path())
	case passage.Truncated:
		p.hint("Cut here. Next: git shepherd recall read %s %d-", id, passage.Turns[n-1].Index)
	}
}

func parseTurns(text string) (opts transcript.ReadOptions, err error) {
	from, to, isRange := strings.Cut(cmp.Or(text, "0-"), "-")
	opts.From, err = strconv.Atoi(strings.TrimPrefix(from, "#"))
	switch {
	case !isRange:
		opts.To = opts.From
	case to == "":
		opts.To = math.MaxInt
	case err == nil:
		opts.To, err = strconv.Atoi(to)
	}
	if err != nil || opts.To < opts.From {
		return opts, fmt.Errorf("%q is not a range of turns; write 12, 12-20 or 12-", text)
	}
	return opts, nil
}

func turnRow(place transcript.Place, text string) []display.Cell {
	return []display.Cell{{Text: "#" + strconv.Itoa(place.Index), Right: true}, {Text: speaker(place), Style: display.Cyan}, {Text: text}}
}

func speaker(place transcript.Place) string {
	switch place.Role {
	case transcript.RoleText:
		return "assistant"
	case transcript.RoleToolUse:
		return place.Tool
	case transcript.RoleToolResult:
		return place.Tool + " output"
	}
	return string(place.Role)
}
