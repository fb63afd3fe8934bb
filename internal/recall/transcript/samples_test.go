package transcript_test

import (
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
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
		{"/src/experiments/claude_p", "29ccd257", counts{6, 4, 4, 1, 1, 1, 1, 3}},
		{"/src/experiments/claude_p", "2b4ed4c0", counts{24, 22, 22, 1, 3, 9, 9, 21}},
		{"/src/experiments/claude_p", "94604a7b", counts{4, 2, 2, 1, 1, 0, 0, 1}},
		{"/src/experiments/claude_p", "256ba646", counts{11, 9, 9, 1, 2, 3, 3, 8}},
		{"-experiments-ideas", "a95fea4a", counts{records: 4}},
		{"-experiments/worktrees", "ef958aa1", counts{180, 107, 107, 2, 8, 40, 40, 103}},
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
				is.Equal(info.Skipped, transcript.Skipped{})
				roles := map[transcript.Role]int{}
				var asks []int
				for _, turn := range turns {
					roles[turn.Role]++
					if turn.Ask != "" {
						asks = append(asks, turn.Index)
					}
				}
				got = counts{info.Records, info.Messages, info.Turns, len(asks), roles["text"], roles["tool_use"], roles["tool_result"], 0}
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
