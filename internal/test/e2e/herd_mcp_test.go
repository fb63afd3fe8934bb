package e2e

import (
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
)

func mcpSessionsWithAgents(t *testing.T) {
	const tool = "shepherd_session"
	h := herdWith(t, herdrtest.Options{})
	c := mcpConnect(t, h.Dir, append(h.Env, "CLAUDE_CONFIG_DIR="+h.herdr.Home+"/.claude")...)
	c.refuses(`add "agent"`, tool, `"action":"start","prompt":"go"`)
	m := member{h: h}
	m.ID = c.call(tool, `"action":"start","name":"a","agent":"claude","prompt":"[work]","plan":true`).
		has("agent.kind", "claude").
		get("id")
	c.call(tool, `"action":"list"`).has("sessions.0.[agent.status,plan]", `["working","planning"]`)
	c.refuses("unknown_session", tool, `"action":"halt","sessions":["a","nobody"]`)
	for _, none := range []string{`"sessions":[]`, `"sessions":[""]`, `"session":""`} {
		c.refuses("is empty", tool, `"action":"broadcast","text":"hello",`+none)
	}
	c.refuses(`"names" is empty`, "shepherd_reap", `"names":[],"dryRun":false`)
	c.call(tool, `"action":"halt"`).has("halted", "1")

	c.call(tool, `"action":"reply","session":"a","text":"/two\nlines"`).has("sent", "1")
	h.is.True(strings.Contains(c.call(tool, `"action":"read","session":"a"`).get("text"), "> Message: /two"))
	c.call(tool, `"action":"broadcast","text":"[limit]"`).has("[sent,total]", "[1,1]")
	c.call(tool, `"action":"retry","text":"carry on"`).has("steered", "1")
	h.is.Equal(m.got("message")[1:], []string{"Message: /two\nlines", "[limit]", "carry on"})

	m.exits()
	c.call(tool, `"action":"reply","session":"a","text":"hello"`).has("[ok,sent]", "[false,0]")
	c.call(tool, `"action":"resume","session":"a"`).has("result", "resumed")
	c.call(tool, `"action":"ready","session":"a"`).has("sessions.0.changed", "true")
	c.call(tool, `"action":"archive","session":"a"`).has("reaped.0.session", m.ID)
	h.nothingIsLeft()
}
