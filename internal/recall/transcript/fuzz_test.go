package transcript

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"unicode/utf8"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func inMemory(t *testing.T, content []byte) Conversation {
	const id = "abcdef00-0000-4000-8000-000000000001"
	store := &Store{files: fstest.MapFS{"space/" + id + extension: {Data: append(content, '\n')}}}
	c, err := store.Find(id, "space")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Whatever a file holds, every reader succeeds and they agree on its turns.
func FuzzTranscript(f *testing.F) {
	f.Add([]byte(`{"type":"user","message":{"content":"<command-name>/a</command-name> error #1 \ud800"}}` + "\n{"))
	f.Add([]byte(`{"type":"assistant","message":` +
		`{"content":[{"type":"tool_use","id":"a","name":"b","input":{"path":"c"}},7]}}`))
	f.Add([]byte("\uFEFF" + `{"type":"user","message":{"content":[{"type":"tool_result",` +
		`"content":[{"type":"text","text":"` + "\xff" + `"}]}]}}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		is := is.New(t)
		c := inMemory(t, content)
		outline, err := c.Outline(t.Context(), OutlineOptions{})
		is.NoErr(err)
		passage, err := c.Read(t.Context(), ReadOptions{To: 1000, MaxBytes: 50})
		is.NoErr(err)
		is.True(passage.Truncated || len(passage.Turns) == outline.Total)
		size := 0
		for i, turn := range passage.Turns {
			is.Equal(turn.Place, outline.Entries[i].Place)
			is.True(utf8.ValidString(turn.Text))
			size += len(turn.Text)
		}
		is.True(size <= 50)
		_, err = c.Anchors(t.Context())
		is.NoErr(err)
		_, _, err = c.Gist(t.Context())
		is.NoErr(err)
	})
}

// The filtered search finds exactly what the regexp package finds in the decoded text.
func FuzzSearch(f *testing.F) {
	f.Add("a long line with the word KumQuat in the middle of it", "kumquat", false)
	f.Add("x \"Привет\" <b>", `привет" <`, false)
	f.Add("colour or color", `(colou?r|hue)+ or`, true)
	f.Add("ab", `a(x|)b|c{2}`, true)
	f.Fuzz(func(t *testing.T, text, query string, regex bool) {
		expr := query
		if !regex {
			expr = regexp.QuoteMeta(query)
		}
		re, err := regexp.Compile("(?i)" + expr)
		noSearch := err != nil || text == "" || query == "" || len(query) > recalled.MaxQueryBytes
		if noSearch || !utf8.ValidString(text) || strings.ContainsAny(text, "\u212A\u017F") {
			t.Skip("no search, or the letters that casesOf leaves out")
		}
		is := is.New(t)
		quoted, err := json.Marshal(text)
		is.NoErr(err)
		c := inMemory(t, []byte(`{"type":"mode"}`+"\n"+`{"type":"user","message":{"content":`+string(quoted)+`}}`))
		hits, err := c.store.Search(t.Context(), Query{Text: query, Regex: regex}, SearchOptions{})
		is.NoErr(err)
		bounds := re.FindStringIndex(text)
		is.Equal(len(hits.Hits) == 1, bounds != nil)
		if bounds != nil {
			is.Equal(hits.Hits[0].Snippet, snippet(text, bounds))
		}
	})
}

func FuzzNeedle(f *testing.F) {
	f.Add([]byte("aXa aXa aba..........aXXa abab..........................abba"), []byte("abba"))
	f.Fuzz(func(t *testing.T, data, word []byte) {
		if len(word) == 0 {
			t.Skip("a needle is never empty")
		}
		n := needle{want: word, free: make([]byte, len(word))}
		is.New(t).Equal(n.index(data), bytes.Index(data, word))
	})
}

func FuzzBlocksAreWholeLines(f *testing.F) {
	f.Add([]byte("one\n\ntwo\r\ntorn"))
	f.Fuzz(func(t *testing.T, content []byte) {
		is := is.New(t)
		var seen []byte
		reader := iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(content)))
		_, err := readBlocks(t.Context(), reader, func(block []byte) bool {
			is.True(len(seen) == 0 || bytes.HasSuffix(seen, newline) || len(block) == 0)
			seen = append(seen, block...)
			return true
		})
		is.NoErr(err)
		is.True(bytes.Equal(seen, content))
	})
}
