package transcript_test

import (
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// samples returns a folder of transcripts that Claude Code itself wrote.
func samples(t testing.TB) string {
	const dir = "../../../../shared/reference/transcripts"
	if _, err := os.Stat(dir); err != nil {
		lacking(t, "no real transcripts: %v", err)
	}
	return dir
}

func lacking(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("SHEPHERD_TEST_NO_SKIP") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

func TestRealTranscripts(t *testing.T) {
	store := transcript.At(samples(t))
	type counts struct{ records, messages, turns, asks, texts, uses, results, last int }
	for _, sample := range []struct {
		dir, id string
		want    counts
	}{
		{
			dir: "/src/experiments/claude_p", id: "29ccd257",
			want: counts{records: 6, messages: 4, turns: 4, asks: 1, texts: 1, uses: 1, results: 1, last: 3},
		},
		{
			dir: "/src/experiments/claude_p", id: "2b4ed4c0",
			want: counts{records: 24, messages: 22, turns: 22, asks: 1, texts: 3, uses: 9, results: 9, last: 21},
		},
		{
			dir: "/src/experiments/claude_p", id: "94604a7b",
			want: counts{records: 4, messages: 2, turns: 2, asks: 1, texts: 1, uses: 0, results: 0, last: 1},
		},
		{
			dir: "/src/experiments/claude_p", id: "256ba646",
			want: counts{records: 11, messages: 9, turns: 9, asks: 1, texts: 2, uses: 3, results: 3, last: 8},
		},
		{
			dir: "-experiments-ideas", id: "a95fea4a",
			want: counts{records: 4},
		},
		{
			dir: "-experiments/worktrees", id: "ef958aa1",
			want: counts{records: 180, messages: 107, turns: 107, asks: 2, texts: 8, uses: 40, results: 40, last: 103},
		},
	} {
		t.Run(sample.id, func(t *testing.T) {
			is := is.New(t)
			all, _, err := store.In(sample.dir)
			is.NoErr(err)
			var got counts
			for _, c := range all {
				if !strings.HasPrefix(c.ID, sample.id) {
					continue
				}
				turns, info := turnsOf(t, c)
				is.Equal(info.Skipped, recalled.Skipped{})
				roles := map[recalled.Role]int{}
				var asks []int
				for _, turn := range turns {
					roles[turn.Role]++
					if turn.Ask != "" {
						asks = append(asks, turn.Index)
					}
				}
				got = counts{
					records: info.Records, messages: info.Messages, turns: info.Turns,
					asks: len(asks), texts: roles["text"], uses: roles["tool_use"], results: roles["tool_result"],
				}
				anchors, err := c.Anchors(t.Context())
				is.NoErr(err)
				if len(turns) > 0 {
					is.Equal(asks, []int{0, 69}[:sample.want.asks])
					got.last = anchors.LastState.Index
				}
			}
			is.Equal(got, sample.want)
		})
	}
}
