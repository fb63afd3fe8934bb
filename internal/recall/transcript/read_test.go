package transcript_test

import (
	"math"
	"slices"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func TestRead(t *testing.T) {
	c := conversation(t, tt.User("one"), tt.ToolResult("t", "a  b\ncdef"), tt.Assistant("日本語"))
	for name, tc := range map[string]struct {
		opts      transcript.ReadOptions
		want      []string
		truncated bool
	}{
		"one turn":            {transcript.ReadOptions{From: 1, To: 1}, []string{"a  b\ncdef"}, false},
		"past the end":        {transcript.ReadOptions{From: 2, To: math.MaxInt}, []string{"日本語"}, false},
		"backwards":           {transcript.ReadOptions{From: 2, To: 1}, nil, false},
		"cut in a character":  {transcript.ReadOptions{From: 2, To: 2, MaxBytes: 7}, []string{"日本"}, true},
		"exactly fits":        {transcript.ReadOptions{MaxBytes: 3}, []string{"one"}, false},
		"full before the end": {transcript.ReadOptions{To: 2, MaxBytes: 3}, []string{"one"}, true},
		"clipped result": {
			transcript.ReadOptions{To: 2, ResultChars: new(2)}, []string{
				"one",
				"a … [clipped: 2 of 9 chars]",
				"日本語",
			}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			passage, err := c.Read(t.Context(), tc.opts)
			is.NoErr(err)
			var texts []string
			for _, turn := range passage.Turns {
				texts = append(texts, turn.Text)
			}
			is.Equal(texts, tc.want)
			is.Equal(passage.Truncated, tc.truncated)
		})
	}
}

func TestCapsOnCount(t *testing.T) {
	is := is.New(t)
	c := conversation(t, slices.Repeat([]string{tt.User("again")}, 201)...)

	passage, err := c.Read(t.Context(), transcript.ReadOptions{To: 500})
	is.NoErr(err)
	is.Equal(len(passage.Turns), 200)
	is.True(passage.Truncated)
	passage, err = c.Read(t.Context(), transcript.ReadOptions{From: 1, To: 500})
	is.NoErr(err)
	is.Equal(len(passage.Turns), 200)
	is.True(!passage.Truncated)

	outline, err := c.Outline(t.Context(), transcript.OutlineOptions{})
	is.NoErr(err)
	is.Equal(len(outline.Entries), 200)
	is.Equal(*outline.NextOffset, 200)

	matches, err := c.Search(t.Context(), transcript.Query{Text: "again"}, 0)
	is.NoErr(err)
	is.Equal(len(matches.Matches), 50)
	is.Equal(matches.Total, 201)
	is.True(matches.Truncated)
}

func TestValuesOutOfRangeAreRefused(t *testing.T) {
	is := is.New(t)
	c := conversation(t, tt.User("a"))
	for _, opts := range []transcript.ReadOptions{{From: -1}, {To: -1}, {MaxBytes: 65537}, {ResultChars: new(-1)}} {
		_, err := c.Read(t.Context(), opts)
		is.Equal(code(err), transcript.CodeInvalidInput)
	}
	for _, opts := range []transcript.OutlineOptions{{Offset: -1}, {Limit: 201}, {Role: "narrator"}} {
		_, err := c.Outline(t.Context(), opts)
		is.Equal(code(err), transcript.CodeInvalidInput)
	}
}

func TestOutline(t *testing.T) {
	is := is.New(t)
	c := conversation(t,
		tt.User("<command-name>/ship</command-name>"), tt.ToolUse("t", "Bash", `{}`), tt.ToolResult("t", "ok"),
		tt.Assistant("Shipped."), tt.User("<task-notification>"), tt.User("thanks"))

	outline, err := c.Outline(t.Context(), transcript.OutlineOptions{Spine: true, Limit: 2})
	is.NoErr(err)
	is.Equal(outline, recalled.Outline{Total: 3, NextOffset: new(2), Entries: []recalled.Entry{
		{Place: at(0, "user", ""), Preview: "/ship"}, {Place: at(3, "text", ""), Preview: "Shipped."},
	}})

	outline, err = c.Outline(t.Context(), transcript.OutlineOptions{Spine: true, Role: "user", Offset: 1})
	is.NoErr(err)
	is.Equal(
		outline, recalled.Outline{Total: 2, Entries: []recalled.Entry{{Place: at(5, "user", ""), Preview: "thanks"}}},
	)
}
