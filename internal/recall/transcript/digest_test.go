package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

func TestAnchors(t *testing.T) {
	is := is.New(t)
	got, err := conversation(t,
		tt.User("<ide_opened_file>let's not count this"),
		tt.User("Use sqlite not postgres for issue 12"),
		tt.ToolUse("t", "Bash", `{"command":"cd x\ngit commit -m \"fix(db): swap\""}`),
		tt.ToolResult("t", "commit 1a2b3c4d\n3 passed, 1 failed\nlib 9.9.9\nPanic: boom\nterrors &#39; color"),
		tt.ToolUse("u", "MultiEdit", `{"edits":[{"file_path":"/src/db.go"}]}`),
		tt.Assistant("Released v1.2.3-rc.1 as #77; closes PR #12."),
		tt.ToolResult("u", "PANIC: boom"),
	).Anchors(t.Context())
	is.NoErr(err)
	is.Equal(got.Ends, recalled.Ends{
		Ask:       &recalled.Anchor{Text: "Use sqlite not postgres for issue 12", Index: 1},
		LastState: &recalled.Anchor{Text: "Released v1.2.3-rc.1 as #77; closes PR #12.", Index: 5},
	})
	is.Equal(got.AnchorLists, recalled.AnchorLists{
		Commits: []recalled.Anchor{
			{Text: "git commit -m", Index: 2},
			{Text: "fix(db): swap", Index: 2},
			{Text: "1a2b3c4d", Index: 3},
		},
		PRs:       []recalled.Anchor{{Text: "77", Index: 5}, {Text: "12", Index: 5}},
		Versions:  []recalled.Anchor{{Text: "v1.2.3-rc.1", Index: 5}},
		Files:     []recalled.Anchor{{Text: "/src/db.go", Index: 4}},
		Errors:    []recalled.Anchor{{Text: "PANIC: boom", Index: 6}},
		Tests:     []recalled.Anchor{{Text: "3 passed, 1 failed", Index: 3}},
		Decisions: []recalled.Anchor{{Text: "Use sqlite not postgres for issue 12", Index: 1}},
		Omitted:   map[string]int{},
	})
}

func TestAnchorListsKeepTheNewest(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	var lines []string
	for n := range 15 {
		lines = append(lines, tt.ToolResult("t", fmt.Sprintf("error %d", n)))
	}
	tt.Write(t, root, project, 1, lines...)
	store := transcript.At(root)
	c, err := store.Find(tt.ID(1), project)
	is.NoErr(err)

	anchors, err := c.Anchors(t.Context())
	is.NoErr(err)
	is.Equal(anchors.Errors[0].Text, "error 3")
	is.Equal(anchors.Omitted, map[string]int{"errors": 3})
	is.Equal(anchors.Ends, recalled.Ends{LastState: &recalled.Anchor{Text: "error 14", Index: 14}})

	digest, err := store.Digest(t.Context(), project, transcript.DigestOptions{})
	is.NoErr(err)
	is.Equal(digest.Summaries[0].Anchors.Errors[0].Text, "error 10")
	is.Equal(digest.Summaries[0].Anchors.Omitted, map[string]int{"errors": 10})
}

func TestDigest(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	recall := tt.ToolUse("t", "mcp__plugin_x_y__necromancy_digest", `{}`)
	tt.Write(
		t,
		root,
		project,
		1,
		tt.With(tt.User("in the editor"), `"entrypoint":"claude-vscode"`),
		recall,
		tt.ToolUse("u", "Write", `{}`),
	)
	tt.Write(t, root, project, 2, tt.With(tt.User("catch up"), `"entrypoint":"cli"`), recall)
	tt.Write(t, root, project, 3, tt.With(tt.User("batch"), `"entrypoint":"sdk-cli"`))
	tt.Write(t, root, project, 4, `{"type":"mode"}`)
	tt.Write(t, root, project, 5, tt.User("the caller"))
	describe := func(opts transcript.DigestOptions) (lines []string, headless int) {
		digest, err := transcript.At(root).Digest(t.Context(), project, opts)
		is.NoErr(err)
		is.Equal(digest.Total, len(digest.Summaries))
		is.True(!digest.Truncated)
		for _, s := range digest.Summaries {
			lines = append(lines, fmt.Sprintf("%s/%s/%t", s.Ask.Text, s.Entrypoint, s.CatchUp))
		}
		return lines, digest.HeadlessSkipped
	}

	lines, headless := describe(transcript.DigestOptions{Except: strings.ToUpper(tt.ID(5))})
	is.Equal(lines, []string{"catch up//true", "in the editor/claude-vscode/false"})
	is.Equal(headless, 1)
	lines, headless = describe(transcript.DigestOptions{IncludeHeadless: true})
	is.Equal(lines[:2], []string{"the caller//false", "batch/sdk-cli/false"})
	is.Equal(headless, 0)
}

func TestDigestOpensOnlyWhatItReports(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	for n := range 20 {
		tt.Write(t, root, project, n, tt.User("here"))
		tt.Write(t, root, "/elsewhere", 100+n, tt.User("there"))
	}
	store, opens := transcript.Watched(root)
	digest, err := store.Digest(t.Context(), project, transcript.DigestOptions{N: 3, Except: tt.ID(19)})
	is.NoErr(err)
	is.Equal(slices.Sorted(slices.Values(opens.Conversations())), []string{tt.ID(16), tt.ID(17), tt.ID(18)})
	is.Equal(len(digest.Summaries), 3)
	is.Equal(digest.Total, 19)
	is.Equal(digest.Unread, 16)
	is.True(digest.Truncated)
}
