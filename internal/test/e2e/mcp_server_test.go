package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func mcpToolsAndTheirAnnotations(t *testing.T) {
	is := is.New(t)
	list, err := mcpConnect(t, t.TempDir()).ListTools(t.Context(), nil)
	is.NoErr(err)
	var readOnly, destructive []string
	for _, tool := range list.Tools {
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
		if *tool.Annotations.DestructiveHint {
			destructive = append(destructive, tool.Name)
		}
		schema, err := json.Marshal(tool.InputSchema)
		is.NoErr(err)
		is.Equal(gjson.GetBytes(schema, "properties.host").Exists(), strings.HasPrefix(tool.Name, "herdr_"))
		actions := gjson.GetBytes(schema, "properties.action.enum").Array()
		if len(actions) == 0 {
			mcpOffered.Store(tool.Name, true)
		}
		for _, action := range actions {
			mcpOffered.Store(tool.Name+" "+action.Str, true)
		}
	}
	is.Equal(strings.Join(readOnly, " "), "herdr_session_list necromancy_anchors necromancy_digest "+
		"necromancy_find_spaces necromancy_list_sessions necromancy_outline necromancy_read "+
		"necromancy_resolve necromancy_search necromancy_search_all shepherd_conflicts shepherd_diff shepherd_landed")
	is.Equal(strings.Join(destructive, " "),
		"herdr_agent herdr_host herdr_pane herdr_tab herdr_workspace herdr_worktree "+
			"shepherd_clean shepherd_merge shepherd_reap shepherd_session")
}

func mcpSaysWhatIsMissingOnlyWhenNeeded(t *testing.T) {
	c := mcpConnect(t, t.TempDir(), "PATH="+t.TempDir())
	c.refuses("[herdr_not_installed]", "herdr_agent", `"action":"list"`)
	c.refuses("[no_transcripts] no Claude Code transcripts at "+c.transcripts(), "necromancy_digest", `"cwd":"/a"`)
	c.call("herdr_host", `"action":"list"`).has("hosts", "[]")

	tt.Write(t, c.transcripts(), "/a", 1, tt.User("hello"))
	c.call("necromancy_find_spaces", `"limit":5.0`). // Some clients write every number with a point.
								has("degraded", "true").
								has("spaces.0.[cwd,label,workspaceId]", `["/a",null,null]`)
	c.call("necromancy_list_sessions", `"cwd":"/a"`).has("degraded", "true").has("sessions.#.live", "[false]")
	c.refuses("[herdr_not_installed]", "necromancy_resolve", `"handle":"a:1"`)
}

func mcpBadArgumentsAreRejectedByName(t *testing.T) {
	c := mcpConnect(t, t.TempDir(), "PATH="+t.TempDir())
	for _, bad := range []struct{ tool, args, want string }{
		{"herdr_agent", `"action":"get"`, `[invalid_argument] herdr_agent{action:"get"} requires "target"`},
		{"herdr_agent", `"action":"send","target":"a","text":""`, `requires "text"`},
		{"herdr_agent", `"action":"send_keys","target":"a","keys":[]`, `requires "keys"`},
		{"herdr_agent", `"action":"start","name":"a","kind":null`, `requires "kind"`},
		{"herdr_agent", `"action":"rename","target":"a"`, `requires "name"`},
		{"herdr_agent", `"action":"rename","target":"a","name":"b","clear":true`, `not both`},
		{"herdr_agent", `"action":"wait","target":"a","until":"bored"`, `until`},
		{"herdr_agent", `"action":"get","target":"--help"`, `starts with a dash`},
		{"herdr_agent", `"action":"attach"`, `action`},
		{"herdr_pane", `"action":"report-agent"`, `action`},
		{"herdr_pane", ``, `action`},
		{"herdr_pane", `"action":"close","paneID":"w1:p1"`, `paneID`},
		{"herdr_pane", `"action":"swap","sourcePaneId":"w1:p1"`, `"targetPaneId"`},
		{"herdr_pane", `"action":"move","paneId":"w1:p1","destination":"tab"`, `requires "tabId"`},
		{"herdr_pane", `"action":"split","env":["A"]`, `NAME=value`},
		{"herdr_tab", `"action":"rename","tabId":"w1:t1"`, `requires "label"`},
		{"herdr_workspace", `"action":"create"`, `requires "cwd"`},
		{"herdr_worktree", `"action":"open"`, `requires "path" or "branch"`},
		{"herdr_host", `"action":"check"`, `requires "name"`},
		{
			"shepherd_session", `"action":"broadcast","text":"stop","name":"one"`,
			`does not take "name"; it takes text, sessions`,
		},
		{"shepherd_session", `"action":"archive","session":"one","off":true`, `does not take "off"`},
		{"necromancy_digest", ``, `cwd`},
		{"necromancy_digest", `"cwd":"/a","n":11`, `n: maximum`},
		{"necromancy_digest", `"cwd":"/a","n":0`, `n: minimum`},
		{"necromancy_digest", `"cwd":"../.."`, `[invalid_space]`},
		{"necromancy_read", `"sessionId":"x","from":1e30`, `from`},
		{"necromancy_read", `"sessionId":"../../x","cwd":"/a","from":0`, `[invalid_session_id]`},
		{
			"necromancy_search_all", `"query":"a(b","regex":true`,
			"[invalid_regex] regex `a(b`: missing closing ) at character 2",
		},
	} {
		c.refuses(bad.want, bad.tool, bad.args)
	}
}

func mcpCallsOverlapAndCanBeCancelled(t *testing.T) {
	is := is.New(t)
	h := herdrtest.New(t, herdrtest.Options{})
	pidFile := filepath.Join(t.TempDir(), "pid")
	h.Intercept(`if [ "$2" = wait ]; then echo $$ >'` + pidFile + `'; exec sleep 600; fi`)
	c := mcpConnect(t, t.TempDir(), h.Env()...)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	waited := make(chan error)
	go func() {
		_, _, err := c.try(ctx, "herdr_agent", `"action":"wait","target":"a","timeoutMs":600000`)
		waited <- err
	}()
	var pid int
	testrepo.Eventually(t, "herdr waits", func() bool {
		text, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	c.call("herdr_session_list", ``).has("sessions.0.name", "default")

	is.True(mcpRunning(pid))
	cancel()
	is.True(errors.Is(<-waited, context.Canceled))
	testrepo.Eventually(t, "the cancelled herdr has ended", func() bool { return !mcpRunning(pid) })
	c.call("herdr_session_list", ``).has("sessions.0.running", "false")
}

func mcpOutlivesALineThatIsNoJSON(t *testing.T) {
	is := is.New(t)
	cmd := exec.Command(testrepo.Binary(t), "mcp")
	in, err := cmd.StdinPipe()
	is.NoErr(err)
	out, err := cmd.StdoutPipe()
	is.NoErr(errors.Join(err, cmd.Start()))
	_, err = io.WriteString(in, "hello\r\n\r\n"+`{"jsonrpc":"2.0","id":7,"method":"ping"}`+"\r\n")
	is.NoErr(err)
	answers := bufio.NewScanner(out)
	for _, want := range []string{"[null,-32700]", "[7]"} {
		is.True(answers.Scan())
		is.Equal(gjson.Get(answers.Text(), "[id,error.code]").Raw, want)
	}
	is.NoErr(errors.Join(in.Close(), cmd.Wait()))
}

func mcpRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Signal(syscall.Signal(0)) == nil
}
