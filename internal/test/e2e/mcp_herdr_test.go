package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/fakeagent"
	"github.com/gitshepherd/git-shepherd/internal/test/sshtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// mcpWithHerdr returns a client whose server, started in dir, has a running stand-in herdr.
func mcpWithHerdr(t *testing.T, dir string) (*mcpClient, *herdrtest.Herdr) {
	h := herdrtest.New(t, herdrtest.Options{})
	h.Start("")
	return mcpConnect(t, dir, h.Env()...), h
}

func mcpAwaitEvent(t *testing.T, h *herdrtest.Herdr, kind, text string) {
	t.Helper()
	testrepo.Eventually(t, "the agent gets the "+kind+" "+text, func() bool {
		return slices.ContainsFunc(h.Events(), func(e fakeagent.Event) bool {
			return e.Type == kind && (text == "" || e.Text == text)
		})
	})
}

func mcpWorkspacesAndTabs(t *testing.T) {
	dir := testrepo.TempDir(t)
	c, _ := mcpWithHerdr(t, dir)
	c.call("herdr_workspace", `"action":"list"`).has("workspaces", "[]")
	c.call("herdr_workspace", `"action":"create","cwd":%s,"label":"api"`, dir).
		has("workspace.id", "w1").
		has("rootPaneId", "w1:p1")
	c.call("herdr_workspace", `"action":"create","cwd":%s`, dir).has("workspace.cwd", dir)
	c.call("herdr_workspace", `"action":"rename","workspaceId":"w2","label":"web"`)
	c.call("herdr_workspace", `"action":"focus","workspaceId":"w2"`)
	c.call("herdr_workspace", `"action":"get","workspaceId":"w2"`).has("workspace.[label,focused]", `["web",true]`)
	c.call("herdr_workspace", `"action":"close","workspaceId":"w2"`)
	c.call("herdr_workspace", `"action":"list"`).has("workspaces.#.label", `["api"]`)
	c.refuses("[workspace_not_found]", "herdr_workspace", `"action":"get","workspaceId":"w2"`)
	c.refuses("is not a folder", "herdr_workspace", `"action":"create","cwd":%s`, filepath.Join(dir, "absent"))

	c.call("herdr_tab", `"action":"create","workspaceId":"w1","label":"logs"`).has("tab.[id,label]", `["w1:t2","logs"]`)
	c.call("herdr_tab", `"action":"rename","tabId":"w1:t2","label":"tests"`)
	c.call("herdr_tab", `"action":"focus","tabId":"w1:t2"`)
	c.call("herdr_tab", `"action":"get","tabId":"w1:t2"`).has("tab.[label,focused]", `["tests",true]`)
	c.call("herdr_tab", `"action":"close","tabId":"w1:t1"`)
	c.call("herdr_tab", `"action":"list","workspaceId":"w1"`).has("tabs.#.id", `["w1:t2"]`)
	c.call("herdr_session_list", ``).has("sessions.0.[name,running]", `["default",true]`)
}

func mcpPanes(t *testing.T) {
	dir := testrepo.TempDir(t)
	c, _ := mcpWithHerdr(t, dir)
	c.call("herdr_workspace", `"action":"create","cwd":%s`, dir)
	c.call("herdr_pane", `"action":"split","splitDirection":"right","cwd":%s,"env":["WORD=a=b"]`, dir).
		has("pane.id", "w1:p2")
	c.call("herdr_pane", `"action":"run","paneId":"w1:p2","command":"echo said-$WORD"`)
	testrepo.Eventually(t, "the command has run", func() bool {
		return strings.Contains(c.call("herdr_pane", `"action":"read","paneId":"w1:p2"`).get("text"), "said-a=b")
	})
	c.call("herdr_pane", `"action":"rename","paneId":"w1:p2","name":"build"`)
	c.call("herdr_pane", `"action":"get","paneId":"w1:p2"`).has("pane.label", "build").has("pane.cwd", dir)
	c.call("herdr_pane", `"action":"rename","paneId":"w1:p2","clear":true`).has("pane.label", "")

	c.call("herdr_pane", `"action":"focus","paneId":"w1:p1","direction":"left"`).has("changed", "false")
	c.call("herdr_pane", `"action":"focus","direction":"right"`).has("changed", "true")
	c.call("herdr_pane", `"action":"swap","sourcePaneId":"w1:p1","targetPaneId":"w1:p2"`).has("changed", "true")
	c.call("herdr_pane", `"action":"swap","paneId":"w1:p1","direction":"left"`).has("changed", "true")
	c.call("herdr_pane", `"action":"move","paneId":"w1:p2","destination":"new-tab"`).has("pane.tabId", "w1:t2")
	c.call("herdr_pane",
		`"action":"move","paneId":"w1:p2","destination":"tab","tabId":"w1:t1","splitDirection":"down"`).
		has("pane.tabId", "w1:t1")
	c.call("herdr_pane", `"action":"move","paneId":"w1:p2","destination":"new-workspace"`).has("pane.id", "w2:p1")
	c.call("herdr_pane", `"action":"list","workspaceId":"w2"`).has("panes.#.id", `["w2:p1"]`)
	c.call("herdr_pane", `"action":"close","paneId":"w2:p1"`)
	c.call("herdr_pane", `"action":"list"`).has("panes.#.id", `["w1:p1"]`)
}

func mcpAgents(t *testing.T) {
	dir := testrepo.TempDir(t)
	c, h := mcpWithHerdr(t, dir)
	c.call("herdr_workspace", `"action":"create","cwd":%s`, dir)
	c.call("herdr_agent", `"action":"start","name":"ann","kind":"claude","paneId":"w1:p1","argv":["--model","m"]`).
		has("agent.agent", "claude")
	is.New(t).Equal(h.Events()[0].Args, []string{"--model", "m"})
	c.call("herdr_agent", `"action":"rename","target":"ann","name":"bob"`)
	c.call("herdr_agent", `"action":"list"`).has("agents.#.[name,paneId]", `[["bob","w1:p1"]]`)
	c.call("herdr_agent", `"action":"focus","target":"bob"`).has("agent.focused", "true")
	c.call("herdr_agent", `"action":"explain","target":"bob"`).has("explain.state", "idle")

	c.call("herdr_agent", `"action":"send","target":"bob","text":"-two\nlines"`)
	mcpAwaitEvent(t, h, "message", "-two\nlines")
	testrepo.Eventually(t, "the screen shows the message", func() bool {
		screen := c.call("herdr_agent", `"action":"read","target":"bob","source":"visible"`).get("text")
		return strings.Contains(screen, "-two")
	})
	c.call("herdr_agent", `"action":"prompt","target":"bob","text":"[work]"`)
	mcpAwaitEvent(t, h, "message", "[work]")
	c.call("herdr_agent", `"action":"wait","target":"bob","until":"working"`).has("agent.status", "working")
	c.refuses("[timeout]", "herdr_agent",
		`"action":"prompt","target":"bob","text":"more","wait":true,"until":["blocked"],"timeoutMs":100`)
	c.call("herdr_agent", `"action":"send_keys","target":"bob","keys":["esc"]`)
	mcpAwaitEvent(t, h, "interrupt", "")
	c.call("herdr_agent", `"action":"rename","target":"bob","clear":true`)
	c.call("herdr_agent", `"action":"get","target":"w1:p1"`).has("agent.name", "")
	c.refuses("[agent_not_found]", "herdr_agent", `"action":"get","target":"bob"`)
}

// mcpWithHost returns a client with no herdr running, and an ssh that leads to one.
func mcpWithHost(t *testing.T) (*mcpClient, *herdrtest.Herdr, *sshtest.Server) {
	far := herdrtest.New(t, herdrtest.Options{})
	far.Start("")
	server := sshtest.Start(t, far.Env())
	near := herdrtest.New(t, herdrtest.Options{})
	path := strings.Join([]string{server.Bin, near.Bin, os.Getenv("PATH")}, string(os.PathListSeparator))
	c := mcpConnect(t, t.TempDir(), "PATH="+path)
	farHerdr := filepath.Join(far.Bin, "herdr")
	c.call("herdr_host", `"action":"add","name":"box","ssh":%s,"herdr":%s`, sshtest.Good, farHerdr).
		has("host.name", "box")
	return c, far, server
}

func mcpHosts(t *testing.T) {
	is := is.New(t)
	c, far, server := mcpWithHost(t)
	dir := testrepo.TempDir(t)
	c.call("herdr_host", `"action":"check","name":"box"`).has("version", "0.8.2").has("sessions.0.running", "true")
	c.call("herdr_session_list", `"host":"box"`).has("sessions.0.running", "true")
	c.call("herdr_session_list", `"host":"local"`).has("sessions.0.running", "false")

	before := server.Connections()
	c.call("herdr_workspace", `"action":"create","host":"box","cwd":%s,"label":"it's $(far)"`, dir).
		has("workspace.label", "it's $(far)")
	c.call("herdr_tab", `"action":"list","host":"box"`).has("tabs.#", "1")
	c.call("herdr_pane", `"action":"list","host":"box"`).has("panes.#", "1")
	c.call("herdr_agent", `"action":"start","host":"box","name":"ann","kind":"claude","paneId":"w1:p1"`)
	const text = "-n 'single' \"double\"\n$(echo no) `echo no`; end"
	c.call("herdr_agent", `"action":"prompt","host":"box","target":"ann","text":%s`, text)
	mcpAwaitEvent(t, far, "message", text)
	c.refuses("[agent_not_found]", "herdr_agent", `"action":"get","host":"box","target":"bob"`)
	is.Equal(server.Connections()-before, 6)

	c.refuses(`[unknown_host] unknown host "bax"; known hosts: box`, "herdr_agent", `"action":"list","host":"bax"`)
	c.call("herdr_host", `"action":"remove","name":"box"`)
	file := c.call("herdr_host", `"action":"list"`).has("hosts", "[]").get("path")
	is.Equal(file, filepath.Join(c.home, ".config/git-shepherd/hosts.json"))

	is.NoErr(os.WriteFile(file, []byte(`{"hosts":{"box":"`+sshtest.Keyless+`"}}`), 0o600))
	c.refuses("[host_unreachable]", "herdr_agent", `"action":"list","host":"box"`)
	is.NoErr(os.WriteFile(file, []byte("{\n]"), 0o600))
	c.refuses("[invalid_hosts_file] "+file+":2:1", "herdr_agent", `"action":"list","host":"box"`)
}
