package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func mcpReadingConversations(t *testing.T) {
	c := mcpConnect(t, t.TempDir())
	tt.Write(t, c.transcripts(), "/app", 1, tt.User("old <work>"))
	tt.Write(t, c.transcripts(), "/app", 2,
		tt.User("fix issue 7"), tt.ToolUse("t", "Read", `{"file_path":"a.go"}`),
		tt.ToolResult("t", "package a"), tt.Assistant("Fixed it."), "torn")
	tt.Write(t, c.transcripts(), "/app", 3, tt.With(tt.User("batch work"), `"entrypoint":"sdk-cli"`))
	tt.Write(t, c.transcripts(), "/app", 4, tt.User("the caller"))
	in := fmt.Sprintf(`"sessionId":%q,"cwd":"/app"`, tt.ID(2))

	c.call("necromancy_digest", `"cwd":"/app","n":1,"currentSessionId":%s`, tt.ID(4)).
		has("[cwd,total,truncated,headlessSkipped,skipped]", `["/app",2,true,1,{"malformedLines":1}]`).
		has("sessions.0.[turnCount,ask,lastState.text,anchors.prs.0.text]",
			`[4,{"text":"fix issue 7","index":0},"Fixed it.","7"]`).
		has("sessions.0.mtime", fmt.Sprint(tt.Time(2).UnixMilli()))
	c.call("necromancy_digest", `"cwd":"/app","includeHeadless":true`).has("sessions.1.entrypoint", "sdk-cli")
	c.call("necromancy_digest", `"cwd":"/unknown"`).has("sessions", "[]")

	c.call("necromancy_search_all", `"query":"WORK","limit":1`).
		has("[total,truncated,scanned,scanTruncated]", "[2,true,4,false]").
		has("sessions.0.[cwd,matchCount,index,role,snippet]", `["/app",1,0,"user","batch work"]`)
	c.call("necromancy_search_all", `"query":"^f.x","regex":true,"cwd":"/app","maxSessions":3`).
		has("sessions.#.matchCount", "[2]").has("scanTruncated", "true")

	c.call("necromancy_anchors", in).has("[files,errors,omitted]", `[[{"text":"a.go","index":1}],[],{}]`)
	c.call("necromancy_outline", in+`,"view":"spine"`).has("entries.#.index", "[0,3]").has("nextOffset", "null")
	c.call("necromancy_outline", in+`,"offset":1,"limit":1`).has("entries.#.tool", `["Read"]`).has("nextOffset", "2")
	c.call("necromancy_outline", in+`,"filter":"text"`).
		has("entries", `[{"index":3,"role":"text","preview":"Fixed it."}]`)
	c.call("necromancy_search", in+`,"query":"fix","limit":1`).has("matches.#.index", "[0]").has("truncated", "true")
	c.call("necromancy_read", in+`,"from":2,"toolResultChars":0`).
		has("entries.#.text", `["… [clipped: 0 of 9 chars]"]`).
		has("truncated", "false")
	c.call("necromancy_read", in+`,"from":0,"to":9,"maxBytes":3`).
		has("entries.#.text", `["fix"]`).
		has("truncated", "true")
	c.refuses("[session_not_found]", "necromancy_anchors", `"sessionId":%s,"cwd":"/app"`, tt.ID(9))
}

func mcpRealConversations(t *testing.T) {
	c := mcpConnect(t, t.TempDir(), "PATH="+t.TempDir())
	is.New(t).NoErr(os.Symlink(testrepo.Shared(t, "reference/transcripts"), c.transcripts()))
	c.call("necromancy_find_spaces", ``).has("total", "3").has(`spaces.#(cwd%"*claude_p").sessionCount`, "4")
	listed := c.call("necromancy_list_sessions", `"cwd":"/src/experiments/claude_p"`)
	digest := c.call("necromancy_digest", `"cwd":"/src/experiments/claude_p"`).has("[total,headlessSkipped]", "[4,0]")
	for id, turns := range map[string]int{"29ccd257": 4, "2b4ed4c0": 22, "94604a7b": 2, "256ba646": 9} {
		entry := `sessions.#(sessionId%"` + id + `*").`
		listed.has(entry+"messageCount", fmt.Sprint(turns))
		digest.has(entry+"[turnCount,ask.index,lastState.index]", fmt.Sprintf("[%d,0,%d]", turns, turns-1))
	}
	c.call("necromancy_digest", `"cwd":"-experiments-ideas"`).has("total", "0")
	long := c.call("necromancy_digest", `"cwd":"-experiments-worktrees"`).
		has("sessions.0.[turnCount,lastState.index]", "[107,103]")
	c.call("necromancy_outline", `"sessionId":%s,"view":"spine","filter":"user"`, long.get("sessions.0.sessionId")).
		has("entries.#.index", "[0,69]")
}

// mcpWithLiveHerd gives the server a herdr that lists agents with conversation IDs, which the stand-in never learns.
func mcpWithLiveHerd(t *testing.T) *mcpClient {
	workspace := func(id, label string) string { return fmt.Sprintf(`{"workspace_id":%q,"label":%q}`, id, label) }
	tab := func(id, label string, number int) string {
		return fmt.Sprintf(`{"tab_id":%q,"workspace_id":%q,"label":%q,"number":%d}`, id, id[:2], label, number)
	}
	pane := func(tab, kind, dir string, n int) string {
		const format = `{"pane_id":"%s:p%d","workspace_id":%[1]q,"tab_id":%[3]q,"agent":%q,"cwd":%q,` +
			`"agent_session":{"kind":"id","value":%q}}`
		return fmt.Sprintf(format, tab[:2], n, tab, kind, dir, tt.ID(n))
	}
	answer := func(kind string, items ...string) string {
		const format = `[ "$1" = %s ] && echo '{"result":{"type":"%[1]s_list","%[1]ss":[%s]}}' && exit` + "\n"
		return fmt.Sprintf(format, kind, strings.Join(items, ","))
	}
	h := herdrtest.New(t, herdrtest.Options{})
	h.Intercept(answer("workspace", workspace("w1", "Shop"), workspace("w2", "shop-admin"), workspace("w3", "blog")) +
		answer("tab", tab("w1:t3", "1", 7), tab("w1:t1", "main", 2), tab("w1:t2", "review", 5),
			tab("w2:t1", "1", 1), tab("w3:t1", "1", 3)) +
		answer("pane", pane("w1:t1", "claude", "/shop", 1), pane("w1:t2", "claude", "/shop", 2),
			pane("w1:t3", "claude", "/shop", 3),
			pane("w2:t1", "codex", "/admin", 4), pane("w3:t1", "claude", "/my_blog", 5)))
	return mcpConnect(t, t.TempDir(), h.Env()...)
}

func mcpResolve(t *testing.T) {
	c := mcpWithLiveHerd(t)
	resolve := func(handle string) mcpResult { return c.call("necromancy_resolve", `"handle":%s`, handle) }
	resolve("shop:review").has("sessionId", tt.ID(2)).
		has("[status,cwd,workspaceLabel,matchedTabLabel,handle,live,isCurrent]",
			`["resolved","/shop","Shop","review","Shop:review",true,false]`)
	resolve("shop:1").has("sessionId", tt.ID(3)) // a label outranks a position
	resolve("shop:2").has("sessionId", tt.ID(2))
	resolve("blo").has("sessionId", tt.ID(5)).has("matchedTabLabel", "null")
	for _, handle := range []string{":2", "2"} {
		c.call("necromancy_resolve", `"handle":%s,"workspaceId":"w1","currentSessionId":%s`, handle, tt.ID(2)).
			has("isCurrent", "true")
	}
	resolve("sho").has("status", "ambiguous_workspace").has("candidates.#.cwd", `["/shop","/admin"]`)
	resolve("shop").has("status", "ambiguous_pane").has("candidates.#.tabLabel", `["main","review","1"]`)
	for handle, reason := range map[string]string{
		":":       "invalid_handle",
		"2":       "no_current_workspace",
		"wiki:1":  "workspace",
		"shop:4":  "tab",
		"admin:1": "no_claude_agent",
	} {
		resolve(handle).has("status", "not_found").has("reason", reason)
	}
}

func mcpSpacesAndConversationsJoinTheLiveHerd(t *testing.T) {
	c := mcpWithLiveHerd(t)
	tt.Write(t, c.transcripts(), "/shop", 2, tt.User("review"))
	tt.Write(t, c.transcripts(), "/shop", 8, tt.User("ended"))
	tt.Write(t, c.transcripts(), "/closed", 9, tt.User("elsewhere"))

	c.call("necromancy_find_spaces", ``).has("degraded", "false").
		has("spaces.#.[cwd,label,workspaceId,sessionCount]", `[["/closed",null,null,1],["/shop","Shop","w1",2]]`)
	c.call("necromancy_find_spaces", `"query":"W1"`).has("spaces.#.cwd", `["/shop"]`)
	c.call("necromancy_find_spaces", `"limit":1`).has("[spaces.#,total,truncated]", "[1,2,true]")
	c.call("necromancy_list_sessions", `"cwd":"/shop","currentSessionId":%s`, tt.ID(8)).has("degraded", "false").
		has("sessions.#.{preview,live,handle,current}",
			`[{"preview":"ended","live":false,"current":true},{"preview":"review","live":true,"handle":"Shop:review"}]`)
	c.call("necromancy_list_sessions", `"cwd":"/shop","limit":1`).has("[total,truncated,nextOffset]", "[2,true,1]")
}
