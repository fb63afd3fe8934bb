package transcript_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func turnsOf(t testing.TB, c transcript.Conversation) ([]recalled.Turn, transcript.Info) {
	t.Helper()
	var turns []recalled.Turn
	info, err := c.Turns(t.Context(), func(turn recalled.Turn) bool {
		turns = append(turns, turn)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return turns, info
}

func at(index int, role recalled.Role, tool string) recalled.Place {
	return recalled.Place{Index: index, Role: role, Tool: tool}
}

func TestTurns(t *testing.T) {
	is := is.New(t)
	turns, info := turnsOf(t, conversation(t,
		tt.Message("user", `[{"type":"image"},{"type":"text","text":"look"}]`),
		tt.User(""),
		tt.With(tt.User("a sub-agent's"), `"isSidechain":true`),
		tt.Message("api-request-blob", `"not a turn"`),
		tt.Message(
			"assistant", `[{"type":"thinking","thinking":"hm"},{"type":"hologram"},{"type":"text","text":"ok"}]`,
		),
		tt.ToolUse("t1", "Bash", `{ "command" : "ls -l" }`),
		tt.Message("user", `[{"type":"tool_result","tool_use_id":"t1",`+
			`"content":[{"type":"text","text":"a"},{"type":"image"},{"type":"text","text":"b"}]}]`),
		tt.ToolResult("lost", "c"),
	))
	is.Equal(turns, []recalled.Turn{
		{Place: at(0, "user", ""), Text: "look", Ask: "look"},
		{Place: at(1, "thinking", ""), Text: "hm"},
		{Place: at(2, "text", ""), Text: "ok"},
		{Place: at(3, "tool_use", "Bash"), Text: `{"command":"ls -l"}`},
		{Place: at(4, "tool_result", "Bash"), Text: "a\nb"},
		{Place: at(5, "tool_result", "unknown"), Text: "c"},
	})
	is.Equal(info.Messages, 7)
	is.Equal(info.Skipped, recalled.Skipped{})
}

func TestAsks(t *testing.T) {
	const reminders = "<system-reminder>a</system-reminder>\n<system-reminder>b</system-reminder>"
	const ship = "<command-message>x</command-message><command-name>/ship</command-name>" +
		"<command-args>now</command-args>"
	for record, want := range map[string]string{
		tt.User(reminders + " fix it"):                              "fix it",
		tt.User(ship):                                               "/ship now",
		tt.User("<bash-input>ls</bash-input>"):                      "<bash-input>ls</bash-input>",
		tt.User("what is <command-name>/clear</command-name>"):      "what is <command-name>/clear</command-name>",
		tt.With(tt.User("mine"), `"origin":{"kind":"human"}`):       "mine",
		tt.User("<command-name>/clear</command-name>"):              "",
		tt.User("<system-reminder>never closed"):                    "",
		tt.User("<local-command-stdout>ok"):                         "",
		tt.User("<task-notification>done"):                          "",
		tt.User("<ide_selection>x"):                                 "",
		tt.User("[Request interrupted by user]"):                    "",
		tt.User(" \n"):                                              "",
		tt.With(tt.User("skill text"), `"isMeta":true`):             "",
		tt.With(tt.User("so far"), `"isCompactSummary":true`):       "",
		tt.With(tt.User("from a peer"), `"origin":{"kind":"peer"}`): "",
	} {
		if turns, _ := turnsOf(t, conversation(t, record)); len(turns) != 1 || turns[0].Ask != want {
			t.Errorf("%s: got %+v, want one turn that asks %q", record, turns, want)
		}
	}
}

func TestDamageIsSkippedAndCounted(t *testing.T) {
	first := tt.User("first")
	last := tt.Assistant("last")
	between := func(line string) string { return first + "\n" + line + "\n" + last + "\n" }
	for name, c := range map[string]struct {
		content string
		want    recalled.Skipped
	}{
		"no final newline":     {first + "\n" + last, recalled.Skipped{}},
		"BOM, CRLF and blanks": {"\uFEFF" + first + "\r\n\r\n \r\n" + last + "\r\n\r\n", recalled.Skipped{}},
		"torn last line":       {first + "\n" + last + "\n" + last[:40], recalled.Skipped{MalformedLines: 1}},
		"no objects":           {between("[1]\nnull\n\x00\xff"), recalled.Skipped{MalformedLines: 3}},
		"bottomless nesting":   {between(`{"a":` + strings.Repeat("[", 15<<20)), recalled.Skipped{MalformedLines: 1}},
		"50 MB line":           {between(tt.User(strings.Repeat("x", 50e6))), recalled.Skipped{OversizedLines: 1}},
		"torn 20 MB line": {
			first + "\n" + last + "\n" + strings.Repeat("x", 20e6),
			recalled.Skipped{OversizedLines: 1},
		},
		"unknown record": {between(`{"type":"new","message":7,"cwd":{}}`), recalled.Skipped{UnknownRecords: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			turns, info := turnsOf(t, saved(t, c.content))
			is.Equal(len(turns), 2)
			is.Equal(turns[0].Text+" "+turns[1].Text, "first last")
			is.Equal(info.Skipped, c.want)
		})
	}
}

func TestInvalidUTF8LosesOnlyItsBytes(t *testing.T) {
	is := is.New(t)
	turns, info := turnsOf(t, conversation(t, tt.Message("user", "\"caf\xe9 au lait\"")))
	is.Equal(turns[0].Text, "caf\uFFFD au lait")
	is.Equal(info.Skipped.String(), "1 line's invalid UTF-8")
}

func TestLinesOfEveryLengthArriveWhole(t *testing.T) {
	is := is.New(t)
	var texts, lines []string
	for size := 1; size < 3<<20; size = size*2 + 17 {
		texts = append(texts, strings.Repeat("x", size), "short")
	}
	for _, text := range texts {
		lines = append(lines, tt.User(text))
	}
	turns, _ := turnsOf(t, conversation(t, lines...))
	is.Equal(len(turns), len(texts))
	for i, turn := range turns {
		is.True(turn.Text == texts[i])
	}
}

func TestCancellationStopsAScan(t *testing.T) {
	is := is.New(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	info, err := saved(t, strings.Repeat(tt.User("x")+"\n", 20_000)).Turns(ctx, func(recalled.Turn) bool {
		cancel()
		return true
	})
	is.True(errors.Is(err, context.Canceled))
	is.True(info.Turns < 20_000)
}

func TestUsageLimit(t *testing.T) {
	limited := tt.RateLimited("You've hit your session limit")
	long := tt.ToolResult("t", strings.Repeat("x", 1<<20))
	for name, c := range map[string]struct {
		lines  []string
		halted bool
	}{
		"last record":         {[]string{tt.Assistant("a"), limited}, true},
		"before bookkeeping":  {[]string{limited, `{"type":"last-prompt"}`, tt.User("hello?")}, true},
		"before a long line":  {[]string{limited, long}, true},
		"before a sub-agent":  {[]string{limited, tt.With(tt.Assistant("a"), `"isSidechain":true`)}, true},
		"worked again":        {[]string{long, limited, tt.Assistant("back")}, false},
		"only talks about it": {[]string{tt.Assistant("You've hit your usage limit")}, false},
		"another error": {
			[]string{tt.With(tt.Assistant("a"), `"isApiErrorMessage":true,"error":"overloaded"`)},
			false,
		},
		"the assistant is mute": {[]string{long}, false},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			limit, err := conversation(t, c.lines...).UsageLimit(t.Context())
			is.NoErr(err)
			is.Equal(limit != nil, c.halted)
		})
	}

	is := is.New(t)
	dated := tt.With(limited, `"timestamp":"2026-01-01T00:00:00.000Z","quotaLimits":{"resetsAt":1800000000}`)
	limit, err := conversation(t, dated).UsageLimit(t.Context())
	is.NoErr(err)
	is.Equal(
		*limit,
		transcript.UsageLimit{
			Message:  "You've hit your session limit",
			At:       tt.Time(0),
			ResetsAt: time.Unix(1800000000, 0),
		},
	)
}

func TestGist(t *testing.T) {
	is := is.New(t)
	ask, answer, err := conversation(t,
		tt.User("<local-command-caveat>"), tt.User("fix\nthe login"), tt.Assistant("Looking."), tt.User("and logout"),
		tt.Assistant("Both fixed."), tt.ToolResult("t", strings.Repeat("x", 1<<20)), tt.Assistant(" "),
	).Gist(t.Context())
	is.NoErr(err)
	is.Equal(ask, "fix the login")
	is.Equal(answer, "Both fixed.")
}

func TestClip(t *testing.T) {
	is := is.New(t)
	is.Equal(transcript.Clip("  a \n\t b  ", 3), "a b")
	is.Equal(transcript.Clip("日本語です", 4), "日本語…")
	is.Equal(transcript.Clip("abc d", 3), "ab…")
}
