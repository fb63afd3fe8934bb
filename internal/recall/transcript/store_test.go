package transcript_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

const project = "/no/such/project"

// saved returns a conversation with exactly this content.
func saved(t testing.TB, content string) transcript.Conversation {
	t.Helper()
	root := t.TempDir()
	tt.WriteRaw(t, root, project, 1, content)
	c, err := transcript.At(root).Find(tt.ID(1), project)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func conversation(t testing.TB, lines ...string) transcript.Conversation {
	t.Helper()
	return saved(t, strings.Join(lines, "\n")+"\n")
}

func written(n int) recalled.Written {
	return recalled.Written{Millis: tt.Time(n).UnixMilli(), Time: tt.Time(n)}
}

func code(err error) string {
	if coded, ok := errors.AsType[*transcript.Error](err); ok {
		return coded.Code
	}
	return ""
}

func TestSlug(t *testing.T) {
	is := is.New(t)
	is.Equal(transcript.Slug("/a/.b_c"), "-a--b-c")
	is.Equal(transcript.Slug("/a/b/"), "-a-b")
	is.Equal(transcript.Slug("/é_日本😀.x"), "--------x")
	is.Equal(transcript.Slug("/"+strings.Repeat("a", 200)), "-"+strings.Repeat("a", 199)+"-b6ymvl")

	dir := t.TempDir()
	link := filepath.Join(t.TempDir(), "link")
	is.NoErr(os.Symlink(dir, link))
	is.Equal(transcript.Slug(filepath.Join(link, "reaped")), transcript.Slug(dir)+"-reaped")
}

func TestDefaultHonoursClaudeConfigDir(t *testing.T) {
	is := is.New(t)
	home := t.TempDir()
	config := t.TempDir()
	tt.Write(t, filepath.Join(home, ".claude", "projects"), project, 1, tt.User("home"))
	tt.Write(t, filepath.Join(config, "projects"), project, 2, tt.User("config"))
	t.Setenv("HOME", home)
	for dir, want := range map[string]string{"": tt.ID(1), config: tt.ID(2)} {
		t.Setenv("CLAUDE_CONFIG_DIR", dir)
		_, err := transcript.Default().Find(want, project)
		is.NoErr(err)
	}
}

func TestFind(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	path := tt.Write(t, root, project, 1, tt.User("hello"))
	tt.WriteRaw(t, root, project, 2, "")
	store := transcript.At(root)

	for _, dir := range []string{project, "/elsewhere", ""} {
		c, err := store.Find(strings.ToUpper(tt.ID(1)), dir)
		is.NoErr(err)
		is.Equal(c.Path(), path)
		is.True(c.Modified.Equal(tt.Time(1)))
	}
	for _, id := range []string{tt.ID(2), tt.ID(3)} {
		_, err := store.Find(id, project)
		is.Equal(code(err), transcript.CodeNotFound)
		is.True(errors.Is(err, transcript.ErrNotFound))
	}

	_, err := transcript.At(filepath.Join(root, "absent")).Find(tt.ID(1), project)
	is.Equal(code(err), transcript.CodeNoTranscripts)
	is.True(errors.Is(err, transcript.ErrNotFound))
}

func TestAConversationInTwoSpacesIsOne(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	path := tt.Write(t, root, project, 1, tt.User("hello"))
	is.NoErr(os.Symlink(filepath.Base(filepath.Dir(path)), filepath.Join(root, "-moved")))
	copied := tt.Write(t, root, "/copy", 1, tt.User("hello"))
	is.NoErr(os.Chtimes(copied, tt.Time(5), tt.Time(5)))
	found, err := transcript.At(root).WithPrefix(tt.ID(1)[:8])
	is.NoErr(err)
	is.Equal(len(found), 1)
	is.Equal(found[0].Path(), copied)
}

func TestWithinTakesSubfoldersButNotNeighbours(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	for n, dir := range []string{"/src/app", "/src/app/web", "/src/app-2"} {
		tt.Write(t, root, dir, n, tt.With(tt.User("hello"), `"cwd":`+tt.Quote(dir)))
	}
	found, err := transcript.At(root).Within(t.Context(), "/src/app")
	is.NoErr(err)
	is.Equal(len(found), 2)
	is.Equal(found[0].ID, tt.ID(1))
	is.Equal(found[1].ID, tt.ID(0))
}

func TestBadIDOrSpaceTouchesNoFile(t *testing.T) {
	is := is.New(t)
	store, opens := transcript.Watched(t.TempDir())
	for _, id := range []string{"", "../../etc/passwd", tt.ID(1) + "\n", tt.ID(1)[:35] + "/", strings.Repeat("a", 36)} {
		_, err := store.Find(id, project)
		is.Equal(code(err), transcript.CodeInvalidID)
	}
	for _, dir := range []string{"..", "../outside", "a/../..", " ", strings.Repeat("/a", 3000)} {
		_, err := store.Find(tt.ID(1), dir)
		is.Equal(code(err), transcript.CodeInvalidSpace)
		_, err = store.Digest(t.Context(), dir, transcript.DigestOptions{})
		is.Equal(code(err), transcript.CodeInvalidSpace)
	}
	is.Equal(opens.Names, nil)
}

func TestLinksDoNotLeaveTheStore(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	outside := t.TempDir()
	secret := tt.Write(t, outside, "/linked", 1, tt.User("secret"))
	is.NoErr(os.Symlink(filepath.Dir(secret), filepath.Join(root, "-linked")))
	own := tt.Write(t, root, project, 2, tt.User("own"))
	is.NoErr(os.Symlink(secret, filepath.Join(filepath.Dir(own), filepath.Base(secret))))
	store := transcript.At(root)

	_, err := store.Find(tt.ID(1), "/linked")
	is.Equal(code(err), transcript.CodeNotFound)
	hits, err := store.Search(t.Context(), transcript.Query{Text: "secret"}, transcript.SearchOptions{})
	is.NoErr(err)
	is.Equal(hits.Total, 0)
	is.Equal(hits.Skipped, recalled.Skipped{Unreadable: 2})
}

func TestSpaceUnderAShortenedName(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	long := "/" + strings.Repeat("a", 160)
	mine := long + "/mine"
	other := long + "/other"
	for n, dir := range []string{mine, other} {
		folder := filepath.Dir(tt.Write(t, root, dir, n, tt.User("hello")))
		is.NoErr(os.Rename(folder, filepath.Join(root, transcript.Slug(dir)[:130]+"-"+filepath.Base(dir))))
	}
	all, _, err := transcript.At(root).In(mine)
	is.NoErr(err)
	is.Equal(len(all), 1)
	is.Equal(all[0].ID, tt.ID(0))
}

func TestSpaces(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	tt.Write(t, root, "/old", 1, tt.User("a"))
	tt.Write(t, root, "/new_one", 2, tt.User("b"))
	tt.WriteRaw(t, root, "/new_one", 3, `{"type":"mode"}`) // names no directory
	is.NoErr(os.Mkdir(filepath.Join(root, "-empty"), 0o755))
	is.NoErr(os.WriteFile(filepath.Join(root, "-old", "agent-1.jsonl"), []byte(tt.User("sub")), 0o644))

	spaces, _, err := transcript.At(root).Spaces(t.Context())
	is.NoErr(err)
	is.Equal(spaces, []recalled.Space{
		{Dir: "/new_one", Folder: "-new-one", Conversations: 2, LastActivity: new(tt.Time(3).UnixMilli())},
		{Dir: "/old", Folder: "-old", Conversations: 1, LastActivity: new(tt.Time(1).UnixMilli())},
		{Dir: "-empty", Folder: "-empty"},
	})
}

func TestList(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	tt.Write(t, root, project, 1, tt.User("<local-command-caveat>"), tt.User("the  ask"), tt.Assistant("ok"))
	tt.Write(t, root, project, 2, "not json")
	tt.Write(t, root, project, 3, `{"type":"summary","summary":"First"}`, `{"type":"summary","summary":"Second"}`)
	tt.Write(t, root, project, 4, `{"type":"ai-title","aiTitle":"Made up"}`, tt.With(
		tt.User("x"), `"entrypoint":"sdk-py"`,
	),
		`{"type":"custom-title","customTitle":"Chosen"}`)
	store := transcript.At(root)

	listed, page, err := store.List(t.Context(), project, 0, 0)
	is.NoErr(err)
	is.Equal(listed, []recalled.Listed{
		{ID: tt.ID(4), Dir: project, Written: written(4), Preview: "Chosen", Messages: 1, Entrypoint: "sdk-py"},
		{ID: tt.ID(3), Dir: project, Written: written(3), Preview: "First"},
		{ID: tt.ID(1), Dir: project, Written: written(1), Preview: "the ask", Messages: 3},
	})
	is.Equal(page, recalled.Page{Total: 3, Skipped: recalled.Skipped{MalformedLines: 1}})

	listed, page, err = store.List(t.Context(), project, 1, 1)
	is.NoErr(err)
	is.Equal(listed[0].ID, tt.ID(3))
	is.Equal(page, recalled.Page{Total: 4, Truncated: true, NextOffset: new(2)})
}

func TestOnBranch(t *testing.T) {
	is := is.New(t)
	root := t.TempDir()
	on := func(branch string) string { return tt.With(tt.User("about fix/login"), `"gitBranch":"`+branch+`"`) }
	tt.Write(t, root, "/src/app", 1, on("main"), on("fix/login"))
	tt.Write(t, root, "/src/app.worktrees/bk79", 2, on("fix/login"))
	tt.Write(t, root, "/src/app-two", 3, on("fix/login"))
	tt.Write(t, root, "/src/app", 4, on("fix/login-2"))

	found, err := transcript.At(root).OnBranch(t.Context(), "fix/login", "/src/app", "/src/app.worktrees")
	is.NoErr(err)
	is.Equal(len(found), 2)
	is.Equal([]string{found[0].ID, found[1].ID}, []string{tt.ID(2), tt.ID(1)})
}
