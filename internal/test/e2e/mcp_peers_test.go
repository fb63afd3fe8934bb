package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestTypeScriptClientCallsEveryTool(t *testing.T) {
	modules := os.Getenv("SHEPHERD_TEST_NODE_MODULES")
	if modules == "" {
		testrepo.Missing(t, "set SHEPHERD_TEST_NODE_MODULES to a node_modules that holds @modelcontextprotocol/sdk")
	}
	is := is.New(t)
	t.Parallel()
	config := testrepo.TempDir(t)
	r := testrepo.New(t).With("CLAUDE_CONFIG_DIR=" + config)
	h := herdrtest.New(t, herdrtest.Options{})
	h.Start("")
	tt.Write(t, filepath.Join(config, "projects"), r.Dir, 1, tt.User("hello"))
	script, err := filepath.Abs("testdata/mcp_client.mjs")
	is.NoErr(err)
	calls := strings.NewReplacer("DIR", tt.Quote(r.Dir), "UUID", tt.Quote(tt.ID(1))).Replace(`{
		"shepherd_session": {"action": "start"}, "shepherd_landed": {}, "shepherd_reap": {},
		"shepherd_clean": {}, "shepherd_diff": {}, "shepherd_conflicts": {},
		"shepherd_merge": {"sessions": ["main"]},
		"herdr_workspace": {"action": "create", "cwd": DIR},
		"herdr_tab": {"action": "list"}, "herdr_pane": {"action": "list"},
		"herdr_agent": {"action": "list"}, "herdr_worktree": {"action": "list", "cwd": DIR}, "herdr_session_list": {},
		"herdr_host": {"action": "list"},
		"necromancy_digest": {"cwd": DIR}, "necromancy_search_all": {"query": "hello"},
		"necromancy_find_spaces": {}, "necromancy_resolve": {"handle": "a:1"}, "necromancy_list_sessions": {"cwd": DIR},
		"necromancy_anchors": {"sessionId": UUID}, "necromancy_outline": {"sessionId": UUID},
		"necromancy_search": {"sessionId": UUID, "query": "hello"}, "necromancy_read": {"sessionId": UUID, "from": 0}}`)

	run := testrepo.Run(t, r.With(h.Env()...).Command("node", script, modules, testrepo.Binary(t), calls))
	if run.Code != 0 {
		t.Fatal(run)
	}
	tools := gjson.Get(run.Stdout, "tools.#.name").Array()
	is.Equal(len(tools), len(gjson.Parse(calls).Map()))
	for _, tool := range tools {
		result := gjson.Get(run.Stdout, "results."+tool.Str)
		if result.Get("isError").Bool() || !gjson.Valid(result.Get("content.0.text").Str) {
			t.Errorf("%s: %s", tool, result)
		}
	}
	is.Equal(gjson.Get(run.Stdout, "results.necromancy_read.content.0.text|@fromstr|entries.0.text").Str, "hello")
}

// The real Claude Code installs the plugin from this repository and works in a session, against a mock of its API.
func TestPluginInRealClaudeCode(t *testing.T) {
	claude := os.Getenv("SHEPHERD_TEST_CLAUDE")
	if claude == "" {
		t.Skip("opt in by setting SHEPHERD_TEST_CLAUDE to Claude Code's executable")
	}
	is := is.New(t)
	t.Parallel()
	r := testrepo.New(t).With("CLAUDE_CONFIG_DIR=" + testrepo.TempDir(t))
	s := testrepo.JSON[report.Session](r, "start", "task")
	// The end hook releases only a session that has a commit.
	r.At(s.Worktree).Git("commit", "--allow-empty", "-m", "work")
	const tool = "mcp__plugin_shepherd_shepherd__shepherd_session"
	var listed, visit atomic.Value
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		block := `{"type":"text","text":""}`
		delta := `{"type":"text_delta","text":"All done."}`
		stop := "end_turn"
		if result := gjson.GetBytes(body, `messages.#.content.#(type=="tool_result")#|@flatten|0`); result.Exists() {
			listed.Store(result.Get("content.0.text").Str + result.Get("content").Str)
			records, _ := filepath.Glob(r.Path(".git/shepherd/local/" + s.ID + "/conversations/*"))
			record, _ := os.ReadFile(strings.Join(records, ""))
			visit.Store(string(record))
		} else if strings.Contains(string(body), "git-shepherd's session "+s.ID) { // what the start hook told it
			block = `{"type":"tool_use","id":"t1","name":"` + tool + `","input":{}}`
			stop = "tool_use"
			delta = `{"type":"input_json_delta","partial_json":"{\"action\":\"list\"}"}`
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range []string{
			`{"type":"message_start","message":{"id":"msg_` + stop + `","role":"assistant","model":"m",` +
				`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
			`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
			`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
			`{"type":"content_block_stop","index":0}`,
			`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
			`{"type":"message_stop"}`,
		} {
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", gjson.Get(event, "type").Str, event)
		}
	}))
	defer api.Close()
	agent := r.At(s.Worktree).With(
		"HOME="+testrepo.TempDir(t),
		"ANTHROPIC_API_KEY=dummy", "ANTHROPIC_AUTH_TOKEN=", "ANTHROPIC_BASE_URL="+api.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	root, err := filepath.Abs("../../..")
	is.NoErr(err)

	for _, args := range [][]string{
		{"plugin", "validate", root}, {"plugin", "validate", filepath.Join(root, ".claude-plugin/shepherd")},
		{"plugin", "marketplace", "add", root}, {"plugin", "install", "shepherd@git-shepherd"},
		{"-p", "--permission-mode", "manual", "--allowedTools", tool, "--", "list the sessions"},
	} {
		if run := testrepo.Run(t, agent.Command(claude, args...)); run.Code != 0 {
			t.Fatalf("claude %v: %s", args, run)
		}
	}
	row := gjson.Get(fmt.Sprint(listed.Load()), `sessions.0.[id,holds.#(code=="current-worktree").code]`)
	is.Equal(row.Raw, `["`+s.ID+`","current-worktree"]`)
	is.True(gjson.Get(fmt.Sprint(visit.Load()), "agent.pid").Int() > 0)
	is.True(testrepo.JSON[report.List](r, "list").Sessions[0].Released)
	why := testrepo.JSON[report.Why](r, "why", "task")
	is.Equal(why.Ask+" "+why.LastAnswer, "list the sessions All done.")
}
