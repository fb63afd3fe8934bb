package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/sshtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// recallRepo returns a repository whose commands read the transcripts in a folder of its own.
func recallRepo(t *testing.T) (r *testrepo.Repo, transcripts string) {
	t.Parallel()
	config := testrepo.TempDir(t)
	return testrepo.New(t).With("CLAUDE_CONFIG_DIR="+config, "TZ=UTC"), filepath.Join(config, "projects")
}

// recallAsks returns the ask of each conversation that recall finds.
func recallAsks(r *testrepo.Repo, args ...string) string {
	r.T.Helper()
	return gjson.Get(r.Shepherd(append([]string{"recall", "--json"}, args...)...), "sessions.#.ask.text").Raw
}

func recallSays(t *testing.T, got testrepo.Result, code int, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if got.Code != code || !strings.Contains(got.Stdout+got.Stderr, want) {
			t.Errorf("want exit %d and %q, got %s", code, want, got)
		}
	}
}

func TestRecallFollowsASessionIntoTheTrashAndBeyond(t *testing.T) {
	is := is.New(t)
	r, transcripts := recallRepo(t)
	s := testrepo.JSON[report.Session](r, "start", "login")
	r.At(s.Worktree).Commit("fix", "login.go", "x\n")
	on := `"gitBranch":"` + s.Branch + `"`
	tt.Write(t, transcripts, s.Worktree, 1, tt.With(tt.User("fix the login"), on+`,"entrypoint":"sdk-cli"`), tt.Assistant("Half done."))
	tt.Write(t, transcripts, s.Worktree, 2, tt.With(tt.User("go on"), on), tt.Assistant("Done\x1b[2J, but untested."))
	tt.Write(t, transcripts, r.Dir, 3, tt.With(tt.User("unrelated"), `"gitBranch":"main"`))
	const both = `["go on","fix the login"]`

	recallSays(t, r.Try("why", "login"), 0, "asked     fix the login\n", `answered  Done\x1b[2J, but untested.`)
	is.Equal(recallAsks(r.At(s.Worktree)), both)
	is.Equal(recallAsks(r), `["unrelated"]`)

	run := testrepo.JSON[report.Reap](r, "discard", "login").Run
	for _, name := range []string{s.ID, "login", s.Branch} {
		is.Equal(recallAsks(r, name), both)
	}
	recallSays(t, r.Try("recall", "login"), 0, "session "+s.ID+" ("+s.Branch+"), reaped 20", tt.ID(2)+"  2026-01-01 00:02, 2 turns", "go on [#0]")

	r.Shepherd("trash", "--forget", run)
	is.Equal(recallAsks(r, s.ID), both)
	is.Equal(recallAsks(r, s.Branch), both)
	recallSays(t, r.Try("recall", "never-was"), 1, "No conversation found for branch never-was")
}

func TestRecallFindsAPlainBranchInThisRepositoryOnly(t *testing.T) {
	is := is.New(t)
	r, transcripts := recallRepo(t)
	tt.Write(t, transcripts, r.Dir, 1, tt.With(tt.User("ours"), `"gitBranch":"search"`))
	tt.Write(t, transcripts, "/another/repository", 2, tt.With(tt.User("theirs"), `"gitBranch":"search"`))
	is.Equal(recallAsks(r, "refs/heads/search"), `["ours"]`)

	r.Write("sub/file", "")
	is.Equal(recallAsks(r.At(r.Path("sub"))), `["ours"]`)
	outside := r.At(testrepo.TempDir(t))
	is.Equal(recallAsks(outside, "/another/repository"), `["theirs"]`)
	is.Equal(recallAsks(outside, tt.ID(1)), `["ours"]`)
	recallSays(t, outside.Try("recall"), 1, "No conversation found")
	recallSays(t, outside.Try("recall", "main"), 2, "only inside its repository")
	recallSays(t, r.Try("recall", tt.ID(1)[:8]), 2, "2 conversations start with")
}

func TestRecallSearchOutlineAndRead(t *testing.T) {
	is := is.New(t)
	r, transcripts := recallRepo(t)
	recallSays(t, r.Try("recall"), 2, "no Claude Code transcripts at "+transcripts)
	tt.Write(t, transcripts, r.Dir, 1,
		tt.User("why is it slow?"), tt.ToolUse("t", "Bash", `{"command":"make"}`), tt.ToolResult("t", strings.Repeat("x", 600)),
		tt.Assistant("The \x1b]0;title\a cache\nis slow."), `{"torn`)
	id := tt.ID(1)[:8]

	recallSays(t, r.Try("recall", "search", "SLOW"), 0, "2 matching turns in "+r.Dir, "#0 user: why is it slow?", "Skipped 1 malformed line.")
	recallSays(t, r.Try("recall", "search", "--regex", `ma.e`, id), 0, `#1  Bash  {"command":"make"}`)
	recallSays(t, r.Try("recall", "search", "slow", "."), 0, "1 of 1 conversation matched")
	recallSays(t, r.Try("recall", "search", "slow", "/elsewhere"), 1, "0 of 0 conversations matched")
	recallSays(t, r.Try("recall", "search", "--regex", "a[b"), 2, "missing closing ] at character 2")

	is.Equal(gjson.Get(r.Shepherd("recall", "outline", "--json"), "entries.#.index").Raw, "[0,3]")
	recallSays(t, r.Try("recall", "outline", id, "--full", "--limit", "2"), 0, "#1  Bash", "2 more; --offset 2 shows them")

	is.Equal(r.Try("recall", "read", id, "3-").Stdout, "#3 assistant\n  The \\x1b]0;title\\a cache\n  is slow.\n")
	recallSays(t, r.Try("recall", "read", id), 0, "#0 user", "[clipped: 500 of 600 chars]")
	recallSays(t, r.Try("recall", "read", id, "2", "--full"), 0, strings.Repeat("x", 600))
	recallSays(t, r.Try("recall", "read", id, "9"), 1, "No such turn")
	recallSays(t, r.Try("recall", "read", id, "3-1"), 2, "not a range of turns")
}

func TestHostCommands(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	far := herdrtest.New(t, herdrtest.Options{})
	server := sshtest.Start(t, far.Env())
	file := filepath.Join(testrepo.TempDir(t), "hosts.json")
	r := (&testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}).With("HERDERP_HOSTS_PATH="+file, "PATH="+server.Bin+":"+os.Getenv("PATH"))

	is.Equal(gjson.Get(r.Shepherd("host", "list", "--json"), "hosts").Raw, "[]")
	recallSays(t, r.Try("host", "add", "box", sshtest.Good, "--herdr", filepath.Join(far.Bin, "herdr")), 0, "Saved host box in "+file)
	r.Shepherd("host", "add", "locked", sshtest.Keyless)
	recallSays(t, r.Try("host", "list"), 0, "box     good     --herdr "+far.Bin, "2 hosts")
	recallSays(t, r.Try("host", "check", "box"), 0, "box answers, with herdr 0.8.2", "default: stopped")
	recallSays(t, r.Try("host", "check", "locked"), 2, "[host_unreachable]", "Permission denied")
	recallSays(t, r.Try("host", "check", "bax"), 2, "[unknown_host]", "box, locked")
	recallSays(t, r.Try("host", "add", "box"), 2, "DESTINATION is missing")
	recallSays(t, r.Try("host", "add", "--", "evil", "-oProxyCommand=true"), 2, "must not start with a dash")
	is.Equal(gjson.Get(r.Shepherd("host", "remove", "locked", "--json"), "hosts.#.name").Raw, `["box"]`)
}

func TestRecallFindsAnAgentThatSharesTheMainCheckout(t *testing.T) {
	h := newHerd(t)
	m := h.start("boss", "watch them", "--here")
	tt.Write(t, filepath.Join(h.herdr.Home, ".claude/projects"), h.Dir, 1, tt.User("somebody else's"))
	h.is.Equal(gjson.Get(h.Shepherd("recall", "--json", h.Dir), "sessions.#").Int(), int64(2))
	h.is.Equal(recallAsks(h.Repo, m.ID), `["watch them"]`)
	h.Shepherd("archive", m.ID)
	h.is.Equal(recallAsks(h.Repo, "boss"), `["watch them"]`)
}
