package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const pluginDir = "../../../.claude-plugin/shepherd"

// pluginHook runs the plugin's own command for an event of the nth conversation, as Claude Code does.
func pluginHook(t *testing.T, r *testrepo.Repo, event string, n int, reason string) testrepo.Result {
	t.Helper()
	hooks, err := os.ReadFile(pluginDir + "/hooks/hooks.json")
	is.New(t).NoErr(err)
	testrepo.Binary(t)
	cmd := r.Command("sh", "-c", gjson.GetBytes(hooks, "hooks."+event+".0.hooks.0.command").Str)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%s,"reason":%q}`, event, tt.ID(n), tt.Quote(r.Dir), reason))
	result := testrepo.Run(t, cmd)
	if result.Code != 0 || result.Stderr != "" {
		t.Fatalf("%s: %s", event, result)
	}
	return result
}

func pluginReleased(r *testrepo.Repo) bool {
	return testrepo.JSON[report.List](r, "list").Sessions[0].Released
}

func TestPluginHooksRenewAndRelease(t *testing.T) {
	is := is.New(t)
	r, transcripts := recallRepo(t)
	s := testrepo.JSON[report.Session](r, "start")
	r.At(s.Worktree).Write("sub/file", "")
	inside := r.At(s.Worktree + "/sub")
	leases, err := ledger.Open(t.Context(), r.Dir)
	is.NoErr(err)
	stale, err := leases.Update(t.Context(), s.ID, "age", func(l *ledger.Lease) bool {
		l.Renewed = l.Renewed.Add(-48 * time.Hour)
		return true
	})
	is.NoErr(err)

	briefing := gjson.Get(pluginHook(t, inside, "SessionStart", 1, "").Stdout, "hookSpecificOutput.additionalContext").Str
	is.True(strings.Contains(briefing, "session "+s.ID))
	renewed, err := leases.Session(t.Context(), s.ID)
	is.NoErr(err)
	is.True(renewed.Renewed.Sub(stale.Renewed) > 47*time.Hour)
	tt.Write(t, transcripts, inside.Dir, 1, tt.User("started in a subfolder"))
	is.Equal(recallAsks(r, s.ID), `["started in a subfolder"]`)

	for _, reason := range []string{"clear", "resume", "some-new-reason"} {
		pluginHook(t, inside, "SessionEnd", 1, reason)
		is.True(!pluginReleased(r))
	}
	// The agent has wandered off by the time that it exits.
	pluginHook(t, r.With("CLAUDE_PROJECT_DIR="+inside.Dir), "SessionEnd", 1, "prompt_input_exit")
	is.True(pluginReleased(r))
	pluginHook(t, inside, "SessionStart", 2, "")
	is.True(!pluginReleased(r))
}

func TestPluginReleasesOnlyAfterTheLastAgent(t *testing.T) {
	is := is.New(t)
	r, _ := recallRepo(t)
	inside := r.At(testrepo.JSON[report.Session](r, "start").Worktree)
	outer := exec.CommandContext(t.Context(), "sleep", "600")
	is.NoErr(outer.Start())

	pluginHook(t, inside.With(fmt.Sprint("CLAUDE_PID=", outer.Process.Pid)), "SessionStart", 1, "")
	nested := inside.With(fmt.Sprint("CLAUDE_PID=", os.Getpid()))
	pluginHook(t, nested, "SessionStart", 2, "")
	pluginHook(t, nested, "SessionEnd", 2, "other")
	is.True(!pluginReleased(r))

	is.NoErr(outer.Process.Kill())
	_ = outer.Wait()
	pluginHook(t, nested, "SessionEnd", 2, "other")
	is.True(pluginReleased(r))
}

func TestPluginReleasesNothingThatMayStillBeInUse(t *testing.T) {
	is := is.New(t)
	r, _ := recallRepo(t)
	inside := r.At(testrepo.JSON[report.Session](r, "start", "--pid", fmt.Sprint(os.Getpid())).Worktree)
	pluginHook(t, inside, "SessionEnd", 1, "other")
	is.True(!pluginReleased(r)) // its holder is another, and runs

	holder := inside.With(fmt.Sprint("CLAUDE_PID=", os.Getpid()))
	pluginHook(t, inside, "SessionStart", 2, "")
	pluginHook(t, holder, "SessionEnd", 1, "other")
	is.True(!pluginReleased(r)) // an agent whose process is not known has not ended

	pluginHook(t, holder, "SessionEnd", 2, "other")
	is.True(pluginReleased(r))
}

func TestPluginHooksDoNothingOutsideASession(t *testing.T) {
	is := is.New(t)
	r, _ := recallRepo(t)
	s := testrepo.JSON[report.Session](r, "start")
	before := testrepo.Snapshot(t, r.Dir)
	for _, elsewhere := range []*testrepo.Repo{r.With("GIT_SHEPHERD_SESSION=" + s.ID), r.At(testrepo.TempDir(t))} {
		is.Equal(pluginHook(t, elsewhere, "SessionStart", 1, "").Stdout, "")
		is.Equal(pluginHook(t, elsewhere, "SessionEnd", 1, "other").Stdout, "")
	}
	for _, input := range []string{"", "{", `{"hook_event_name":"SessionStart","session_id":"../../x","cwd":` + tt.Quote(s.Worktree) + `}`} {
		cmd := r.Command(testrepo.Binary(t), "claude-hook")
		cmd.Stdin = strings.NewReader(input)
		recallSays(t, testrepo.Run(t, cmd), 1, "hook event")
	}
	is.Equal(testrepo.Snapshot(t, r.Dir), before)
}
