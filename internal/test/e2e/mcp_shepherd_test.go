package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/files"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func mcpSessionFromStartToReap(t *testing.T) {
	is := is.New(t)
	r := testrepo.New(t)
	c := mcpConnect(t, r.Dir)
	started := c.call("shepherd_session", `"action":"start","name":"Fix login"`).
		has("schema", "git-shepherd.session.v1").
		has("name", "fix-login")
	id := started.get("id")
	worktree := started.get("worktree")
	r.At(worktree).Commit("fix", "login.go", "fixed\n")
	tt.Write(t, c.transcripts(), worktree, 1, tt.User("fix the login"), tt.Assistant("Fixed."))

	c.call("shepherd_session", `"action":"list"`).has("sessions.#.[id,state]", `[["`+id+`","grace"]]`)
	c.call("shepherd_session", `"action":"release","session":"fix-login"`).has("sessions.0.changed", "true")
	c.call("shepherd_session", `"action":"resume","session":%s,"pid":%s`, id, os.Getpid())
	c.call("shepherd_session", `"action":"list"`).has("sessions.0.[state,released]", `["live",false]`)
	c.call("shepherd_landed", `"branches":[%s]`, id).has("branches.0.verdict", "not-landed")
	c.call("shepherd_session", `"action":"why","session":%s`, id).has("[ask,last_answer]", `["fix the login","Fixed."]`)
	c.call("shepherd_reap", `"names":[%s],"dryRun":false`, id).has("[ok,reaped,kept.0.state]", `[false,[],"live"]`)

	second := c.call("shepherd_session", `"action":"start","from":%s`, id)
	branch := second.get("branch")
	worktree = second.get("worktree")
	tt.Write(t, c.transcripts(), worktree, 2, tt.User("ship it"))
	r.Git("push", "-u", "origin", branch)
	r.Squash(branch)
	c.call("shepherd_landed", `"all":true`).
		has(`branches.#(branch=="`+started.get("branch")+`").[verdict,proof]`, `["landed","paths"]`)
	c.call("shepherd_reap", ``).has("reaped", "[]")

	plan := c.call("shepherd_reap", `"grace":"0","fetch":true`).
		has("dry_run", "true").
		has("reaped.#.branch", `["`+branch+`"]`)
	is.Equal(plan.get("reaped"), gjson.Get(r.Shepherd("reap", "--dry-run", "--grace", "0", "--json"), "reaped").Raw)
	is.True(files.Exists(worktree))
	done := c.call("shepherd_reap", `"grace":"0","dryRun":false`).has("ok", "true").has("reaped", plan.get("reaped"))
	is.True(!files.Exists(worktree))
	is.Equal(r.Tip(branch), "")
	c.call("shepherd_session", `"action":"recall","session":%s`, branch).
		has("subject.run", done.get("run")).
		has("sessions.#.ask.text", `["ship it"]`)
}

func mcpRepositoryIsNamedOrFound(t *testing.T) {
	r := testrepo.New(t)
	c := mcpConnect(t, testrepo.TempDir(t))
	c.refuses("[not_a_repository]", "shepherd_session", `"action":"list"`)
	c.refuses("is not a folder", "shepherd_landed", `"cwd":%s`, r.Path("absent"))
	c.refuses("[unknown_session]", "shepherd_session", `"action":"release","session":"zz99","cwd":%s`, r.Dir)
	c.refuses(`"grace"`, "shepherd_reap", `"grace":"soon","cwd":%s`, r.Dir)

	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() {
			const start = `"action":"start","name":"same","cwd":%s`
			text, failed, err := c.try(t.Context(), "shepherd_session", start, r.Dir)
			if failed || err != nil {
				t.Error(text, err)
			}
		})
	}
	calls.Wait()
	c.call("shepherd_session", `"action":"list","cwd":%s`, r.Dir).
		has("sessions.#", "4").
		has(`sessions.#(name=="same")#|#`, "1")
}

func mcpSetupStaysOffTheProtocol(t *testing.T) {
	r := testrepo.New(t)
	r.Git("config", "shepherd.setup", "cat; echo installing; exit 3")
	c := mcpConnect(t, r.Dir)
	started := c.call("shepherd_session", `"action":"start"`).has("ok", "false")
	is.New(t).True(strings.Contains(started.get("hint"), "git shepherd setup"))
	c.call("shepherd_session", `"action":"list"`).has("sessions.#.id", `["`+started.get("id")+`"]`)
}

func mcpWorktrees(t *testing.T) {
	is := is.New(t)
	r := testrepo.New(t)
	c, _ := mcpWithHerdr(t, r.Dir)
	path := filepath.Join(testrepo.TempDir(t), "plain")
	workspace := c.call("herdr_worktree", `"action":"create","cwd":%s,"branch":"plain","path":%s`, r.Dir, path).
		has("worktree.path", path).get("workspace.id")
	c.call("herdr_worktree", `"action":"list","cwd":%s`, r.Dir).has("worktrees.#.branch", `["main","plain"]`)
	c.refuses("[not_linked_worktree]", "herdr_worktree", `"action":"remove","workspaceId":"w1"`)
	r.Write(".git/info/exclude", ".env\n")
	r.At(path).Write(".env", "secret")
	c.refuses("deleted for good: .env", "herdr_worktree", `"action":"remove","workspaceId":%s`, workspace)
	is.NoErr(os.Rename(filepath.Join(path, ".env"), filepath.Join(path, "draft")))
	c.refuses("[dirty_worktree_requires_force]", "herdr_worktree", `"action":"remove","workspaceId":%s`, workspace)
	c.call("herdr_worktree", `"action":"remove","workspaceId":%s,"force":true`, workspace).has("path", path)
	is.True(!files.Exists(path))
	is.True(r.Tip("plain") != "")
}

func mcpLeasedWorktreeGoesByTheSweepsRules(t *testing.T) {
	is := is.New(t)
	r := testrepo.New(t)
	c, _ := mcpWithHerdr(t, r.Dir)
	path := c.call("shepherd_session", `"action":"start","name":"task"`).get("worktree")
	opened := c.call("herdr_worktree", `"action":"open","cwd":%s,"path":%s`, r.Dir, path)
	remove := `"action":"remove","force":true,"workspaceId":"` + opened.get("workspace.id") + `"`
	// A shell that is still starting is busy, which is another reason.
	heldFor := func(reason string) {
		t.Helper()
		testrepo.Eventually(t, "it is held for "+reason, func() bool {
			text, failed, err := c.try(t.Context(), "herdr_worktree", remove)
			is.NoErr(err)
			is.True(failed)
			is.True(strings.HasPrefix(text, "[held]"))
			return strings.Contains(text, reason)
		})
	}

	heldFor("grace: ")
	r.At(path).Write("draft", "work")
	r.Shepherd("release", "task")
	heldFor("untracked: ")
	c.call("herdr_pane", `"action":"run","paneId":%s,"command":"cat"`, opened.get("rootPaneId"))
	heldFor("something runs in its pane")
	is.Equal(r.At(path).Read("draft"), "work")

	is.NoErr(os.Remove(filepath.Join(path, "draft")))
	c.call("herdr_pane", `"action":"split","paneId":%s,"cwd":%s`, opened.get("rootPaneId"), path)
	c.call("herdr_pane", `"action":"close","paneId":%s`, opened.get("rootPaneId"))
	testrepo.Eventually(t, "it is removed", func() bool {
		_, failed, err := c.try(t.Context(), "herdr_worktree", remove)
		return err == nil && !failed
	})
	is.True(!files.Exists(path))
	c.call("herdr_workspace", `"action":"list"`).has("workspaces.#.id", `["w1"]`)
	r.Shepherd("undo")
	is.True(files.Exists(path))
}

func mcpRemoteWorktreeThatMayBeLeasedIsKept(t *testing.T) {
	is := is.New(t)
	c, _, _ := mcpWithHost(t)
	r := testrepo.New(t)
	plain := c.call("herdr_worktree", `"action":"create","host":"box","cwd":%s,"branch":"plain"`, r.Dir)
	c.call("herdr_worktree", `"action":"remove","host":"box","workspaceId":%s`, plain.get("workspace.id"))
	is.True(!files.Exists(plain.get("worktree.path")))

	path := gjson.Get(r.Shepherd("start", "--json"), "worktree").Str
	leased := c.call("herdr_worktree", `"action":"open","host":"box","cwd":%s,"path":%s`, r.Dir, path)
	c.refuses("[held]", "herdr_worktree", `"action":"remove","host":"box","force":true,"workspaceId":%s`,
		leased.get("workspace.id"))
	is.True(files.Exists(path))
}
