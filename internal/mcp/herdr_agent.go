package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gitshepherd/git-shepherd/herdr"
)

type agentArgs struct {
	chosen
	onHost
	renaming
	screenPart
	Target    string   `json:"target,omitempty" jsonschema:"an agent's name, or the ID of its pane"`
	Text      string   `json:"text,omitempty"`
	Keys      []string `json:"keys,omitempty" jsonschema:"key names, such as esc, enter or ctrl+c"`
	Wait      bool     `json:"wait,omitempty"`
	Until     statuses `json:"until,omitempty"`
	TimeoutMs int      `json:"timeoutMs,omitempty" jsonschema:"30000 unless given"`
	Kind      string   `json:"kind,omitempty" jsonschema:"claude, codex, gemini, cursor, opencode or another kind"`
	PaneID    string   `json:"paneId,omitempty"`
	Argv      []string `json:"argv,omitempty" jsonschema:"the agent's own arguments"`
}

const (
	maxScreenLines = 1000
	maxWaitMs      = 24 * 60 * 60 * 1000
)

func agentTool() tool[agentArgs] {
	return herdrTool(tool[agentArgs]{
		name: "herdr_agent", title: "Drive agents in herdr",
		description: "Inspect and steer the coding agents in herdr's panes. " +
			"The status done means idle and not yet looked at.",
		ranges: map[string]span{"lines": {least: 1, most: maxScreenLines}, "timeoutMs": {least: 1, most: maxWaitMs}},
	}, []herdrAction[agentArgs]{
		{name: "list", help: "every live agent", run: listAgents},
		{name: "get", args: "target", help: "one agent", run: getAgent},
		{
			name: "read",
			args: "target",
			help: "its screen; takes source (recent unless given), lines and format",
			run:  readAgent,
		},
		{
			name: "prompt",
			args: "target text",
			help: "type text as it is, slash commands too, and press Enter; " +
				"takes wait, until and timeoutMs. It does not look for half-typed text first; " +
				"shepherd_session's reply does",
			run: promptAgent,
		},
		{name: "send", args: "target text", help: "the same as prompt", run: promptAgent},
		{name: "send_keys", args: "target keys", help: "press keys; esc interrupts most agents", run: sendKeys},
		{name: "focus", args: "target", help: "bring it into view", run: focusAgent},
		{name: "rename", args: "target", help: "give it a name, or take that away with clear", run: renameAgent},
		{
			name: "start",
			args: "name kind paneId",
			help: "start an agent in a pane that is at its shell; takes argv and timeoutMs",
			run:  startAgent,
		},
		{
			name: "wait",
			args: "target",
			help: "wait for a status in until (idle, done or blocked unless given); takes timeoutMs",
			run:  waitForAgent,
		},
		{name: "explain", args: "target", help: "why herdr gives it the status that it has", run: explainAgent},
	})
}

func agentCall(action, target string) string {
	return fmt.Sprintf("herdr_agent{action:%q,target:%q}", action, target)
}

func agentReply(agent herdr.Agent, err error) (reply, error) {
	hint := agentCall("read", agent.ID) + " shows its screen"
	if agent.Status == herdr.Working {
		hint = agentCall("wait", agent.ID) + " returns when its turn ends"
	}
	return reply{Agent: viewAgent(agent), Hint: hint}, err
}

func listAgents(ctx context.Context, c *herdr.Client, _ agentArgs) (reply, error) {
	agents, err := c.Agents(ctx)
	return reply{Agents: views(agents, viewAgent), Hint: `pass a name or paneId as "target" to read or prompt one`}, err
}

func getAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	return agentReply(c.Agent(ctx, in.Target))
}

func readAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	text, err := c.ReadAgent(ctx, in.Target, in.options())
	return reply{Text: &text, Hint: agentCall("prompt", in.Target) + ` with "text" answers it`}, err
}

func promptAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	if in.Wait || len(in.Until) > 0 {
		return agentReply(c.Prompt(ctx, in.Target, in.Text, new(in.waitFor())))
	}
	_, err := c.Prompt(ctx, in.Target, in.Text, nil) // its status is still the old one
	return reply{Hint: "sent; once it has begun, " + agentCall("wait", in.Target) + " returns when its turn ends"}, err
}

func sendKeys(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	return reply{
		Hint: agentCall("read", in.Target) + " shows what the keys did",
	}, c.SendKeys(ctx, in.Target, in.Keys...)
}

func focusAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	return agentReply(c.FocusAgent(ctx, in.Target))
}

func renameAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	if err := in.check("herdr_agent"); err != nil {
		return reply{}, err
	}
	return agentReply(c.RenameAgent(ctx, in.Target, in.Name))
}

func startAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	agent, err := c.StartAgent(ctx, herdr.AgentOptions{
		Name: in.Name, Kind: in.Kind, PaneID: in.PaneID, Args: in.Argv, Timeout: in.waitFor().Timeout,
	})
	return reply{Agent: viewAgent(agent), Hint: agentCall("prompt", in.Name) + ` with "text" gives it work`}, err
}

func waitForAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	return agentReply(c.WaitAgent(ctx, in.Target, in.waitFor()))
}

func explainAgent(ctx context.Context, c *herdr.Client, in agentArgs) (reply, error) {
	why, err := c.ExplainAgent(ctx, in.Target)
	return reply{
		Explain: &why,
		Hint:    "with a fallback_reason the status is a guess; " + agentCall("read", in.Target) + " shows the screen",
	}, err
}

func (in agentArgs) waitFor() herdr.Wait {
	return herdr.Wait{Until: in.Until, Timeout: time.Duration(in.TimeoutMs) * time.Millisecond}
}

// renaming is the arguments for a name that can also be taken away.
type renaming struct {
	Name  string `json:"name,omitempty"`
	Clear bool   `json:"clear,omitempty"`
}

func (r renaming) check(tool string) error {
	switch {
	case r.Name == "" && !r.Clear:
		return missing(tool, "rename", "name")
	case r.Name != "" && r.Clear:
		return invalidf(`%s{action:"rename"} takes "name" or "clear", not both`, tool)
	}
	return nil
}

type screenPart struct {
	Source herdr.Source `json:"source,omitempty" enum:"visible recent recent-unwrapped detection"`
	Lines  int          `json:"lines,omitempty"`
	Format string       `json:"format,omitempty" enum:"text ansi"`
	ANSI   bool         `json:"ansi,omitempty" jsonschema:"the same as format ansi"`
}

func (s screenPart) options() herdr.ReadOptions {
	return herdr.ReadOptions{Source: cmp.Or(s.Source, herdr.Recent), Lines: s.Lines, ANSI: s.ANSI || s.Format == "ansi"}
}

// statuses is one status or a list of them.
type statuses []herdr.Status

func (s *statuses) UnmarshalJSON(data []byte) error {
	var one herdr.Status
	if json.Unmarshal(data, &one) == nil {
		*s = statuses{one}
		return nil
	}
	return json.Unmarshal(data, (*[]herdr.Status)(s))
}

func statusesSchema() *jsonschema.Schema {
	one := &jsonschema.Schema{Type: "string", Enum: enum("idle", "working", "blocked", "done", "unknown")}
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{one, {Type: "array", Items: one.CloneSchemas()}}}
}
