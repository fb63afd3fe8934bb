package transcript_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func TestSearchSeesTextNotItsEncoding(t *testing.T) {
	root := t.TempDir()
	tt.Write(t, root, project, 1,
		tt.User("say \"Kumquat\" <b> & C:\\temp\nПривет Straße"),
		tt.Message("user", `"\u65E5\u672c and a\/b \ud83d\ude00"`),
		tt.ToolUse("t", "Bash", `{"timeout": 5}`),
		tt.With(tt.User("hidden"), `"isSidechain":true`),
		`{"type":"attachment","content":"bookkeeping"}`)
	for query, want := range map[transcript.Query]int{
		{Text: `"KUMQUAT" <b> &`}:              1,
		{Text: `c:\temp`}:                      1,
		{Text: "temp\nпРИВЕТ"}:                 1,
		{Text: "STRAẞE"}:                       1,
		{Text: "日本"}:                           1,
		{Text: "a/b"}:                          1,
		{Text: "😀"}:                            1,
		{Text: `"timeout":5`}:                  1,
		{Text: `nothing|kum.uat`, Regex: true}: 1,
		{Text: `x?^\pL{2} `, Regex: true}:      1,
		{Text: `kum.uat`}:                      0,
		{Text: "hidden"}:                       0,
		{Text: "bookkeeping"}:                  0,
		{Text: "content"}:                      0,
		{Text: ""}:                             0,
	} {
		hits, err := transcript.At(root).Search(t.Context(), query, transcript.SearchOptions{})
		if err != nil || hits.Total != want || len(hits.Hits) != want {
			t.Errorf("%+v: got %+v, %v; want %d", query, hits, err, want)
		}
	}
}

func TestSearchAll(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	tt.Write(t, root, "/a", 1, tt.User("needle"))
	tt.Write(t, root, "/a", 2, tt.User("hay"))
	tt.Write(
		t,
		root,
		"/b",
		3,
		tt.User("hay"),
		tt.ToolUse("t", "Grep", `{}`),
		tt.ToolResult("t", "a NEEDLE, a needle"),
		tt.Assistant("needle"),
	)
	tt.WriteRaw(t, root, "/b", 4, "")
	search := func(opts transcript.SearchOptions) recalled.Hits {
		hits, err := transcript.At(root).Search(t.Context(), transcript.Query{Text: "needle"}, opts)
		is.NoErr(err)
		return hits
	}

	is.Equal(search(transcript.SearchOptions{Limit: 1}), recalled.Hits{
		Hits: []recalled.Hit{{
			Dir: "/b", ID: tt.ID(3), MatchCount: 2, Written: written(3), Messages: 4,
			Match: recalled.Match{Place: at(2, "tool_result", "Grep"), Snippet: "a NEEDLE, a needle"},
		}},
		Total: 2, Truncated: true, Scanned: 3, Skipped: recalled.Skipped{EmptyFiles: 1},
	})
	newest := search(transcript.SearchOptions{MaxScan: 2})
	is.Equal(newest.Total, 1)
	is.Equal(newest.Scanned, 2)
	is.True(newest.ScanTruncated)
	is.True(!newest.Truncated)
	is.Equal(search(transcript.SearchOptions{Dir: "/a"}).Hits[0].ID, tt.ID(1))
	is.Equal(search(transcript.SearchOptions{Dir: "/unknown"}), recalled.Hits{Hits: []recalled.Hit{}})
}

func TestUnreadableIsCountedNotFatal(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	tt.Write(t, root, "/a", 1, tt.User("needle"))
	tt.Write(t, root, "/b", 2, tt.User("needle"))
	for _, refused := range []string{"-b", tt.ID(2) + ".jsonl"} {
		store, opens := transcript.Watched(root)
		opens.Refuse = refused
		hits, err := store.Search(t.Context(), transcript.Query{Text: "needle"}, transcript.SearchOptions{})
		is.NoErr(err)
		is.Equal(hits.Total, 1)
		is.Equal(hits.Skipped, recalled.Skipped{Unreadable: 1})
	}
}

func TestSnippet(t *testing.T) {
	is := is.New(t)
	c := conversation(t, tt.User(strings.Repeat("é", 100)+"needle"+strings.Repeat("ü", 100)))
	found, err := c.Search(t.Context(), transcript.Query{Text: "needle"}, 0)
	is.NoErr(err)
	is.Equal(found.Matches[0].Snippet, "…"+strings.Repeat("é", 60)+"needle"+strings.Repeat("ü", 60)+"…")
}

func TestBadRegexNamesThePlace(t *testing.T) {
	c := conversation(t, tt.User("a"))
	for expr, place := range map[string]string{
		`foo(bar`:    "missing closing ) at character 4",
		`föö(?=bar)`: "at character 4 (`(?=bar)`)",
		`ab[c`:       "missing closing ] at character 3",
		`abc)`:       "unexpected ) at character 4",
		`abc\`:       "at character 4",
	} {
		_, err := c.Search(t.Context(), transcript.Query{Text: expr, Regex: true}, 0)
		if code(err) != transcript.CodeInvalidRegex || !strings.Contains(err.Error(), place) {
			t.Errorf("%s: got %v, want %s", expr, err, place)
		}
	}
}
