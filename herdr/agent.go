package herdr

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"
)

const defaultWait = 30 * time.Second

// Status is what herdr believes that an agent is doing. It lags the screen by
// about 300 ms. No status means "exited": the pane just has no agent.
type Status string

// The statuses.
const (
	// Idle is also herdr's answer for half-typed text and for a dialog that
	// it does not know, so read the screen before typing.
	Idle Status = "idle"
	// Done is idle after work that nobody has looked at. The agent is alive.
	Done    Status = "done"
	Working Status = "working"
	Blocked Status = "blocked"
	Unknown Status = "unknown"
)

// Agent is a pane that holds a coding agent.
type Agent struct {
	Pane
	Name             string `json:"name,omitempty"`
	StateChangeSeq   uint64 `json:"state_change_seq"`
	LaunchPending    bool   `json:"launch_pending,omitempty"`
	InteractiveReady bool   `json:"interactive_ready,omitempty"`
}

// Agents lists the live agents.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	return field[[]Agent](ctx, c, newCommand("agent", "list"), "agent_list", "agents")
}

// Agent returns one agent. Here and below, target is a live agent's name or
// the current ID of its pane.
func (c *Client) Agent(ctx context.Context, target string) (Agent, error) {
	return c.agentInfo(ctx, agentCommand("get", target))
}

// FocusAgent brings an agent's pane into view.
func (c *Client) FocusAgent(ctx context.Context, target string) (Agent, error) {
	return c.agentInfo(ctx, agentCommand("focus", target))
}

// RenameAgent names an agent. An empty name clears it.
func (c *Client) RenameAgent(ctx context.Context, target, name string) (Agent, error) {
	if name == "" {
		return c.agentInfo(ctx, agentCommand("rename", target).add("--clear"))
	}
	return c.agentInfo(ctx, agentCommand("rename", target).word("the name", name))
}

// ReadAgent returns the screen of an agent's pane.
func (c *Client) ReadAgent(ctx context.Context, target string, opts ReadOptions) (string, error) {
	return c.read(ctx, agentCommand("read", target), opts)
}

// Wait says which statuses to wait for, and for how long.
type Wait struct {
	// Until defaults to idle, done and blocked. Idle includes Done.
	Until []Status
	// Timeout defaults to 30 seconds.
	Timeout time.Duration
}

func (w Wait) addTo(cmd *command) *command {
	for _, status := range w.Until {
		cmd.option("--until", string(status))
		if status == Idle {
			cmd.option("--until", string(Done))
		}
	}
	return cmd.timeout(cmp.Or(w.Timeout, defaultWait))
}

// Prompt pastes the [PlainText] of text into an agent, and has herdr press
// Enter 300 ms later. With a nil wait it returns before that Enter. herdr
// refuses a blocked agent, but does not look at what the input box holds.
func (c *Client) Prompt(ctx context.Context, target, text string, wait *Wait) (Agent, error) {
	cmd := agentCommand("prompt", target).text(text)
	if wait != nil {
		wait.addTo(cmd.add("--wait"))
	}
	return field[Agent](ctx, c, cmd, "agent_prompted", "agent")
}

// SendKeys presses keys, such as "esc" or "ctrl+c", in an agent. It fails
// rather than type into the shell of an agent that has exited.
func (c *Client) SendKeys(ctx context.Context, target string, keys ...string) error {
	return c.ok(ctx, agentCommand("send-keys", target).keys(keys))
}

// WaitAgent waits for a status. It may also succeed when the agent exits.
func (c *Client) WaitAgent(ctx context.Context, target string, wait Wait) (Agent, error) {
	return c.agentInfo(ctx, wait.addTo(agentCommand("wait", target)))
}

// AgentOptions says which agent to start, and where.
type AgentOptions struct {
	// Name matches [a-z][a-z0-9_-]{0,31}, and is unique within the server.
	Name string
	// Kind is one that herdr knows, such as "claude" or "codex".
	Kind string
	// PaneID is a pane whose shell is running nothing.
	PaneID string
	// Args go to the agent. None may hold a control character or a newline.
	Args []string
	// Timeout is above 3 seconds and at most 5 minutes. Zero means 30 seconds.
	Timeout time.Duration
}

// StartAgent starts an agent in an existing pane, and waits until it is idle.
// After [ErrAgentNotReady] or [ErrTimeout] the agent may be running.
func (c *Client) StartAgent(ctx context.Context, opts AgentOptions) (Agent, error) {
	cmd := newCommand("agent", "start").word("the name", opts.Name).
		add("--kind").word("the kind", opts.Kind).
		add("--pane").id("pane", opts.PaneID).
		timeout(cmp.Or(opts.Timeout, defaultWait))
	for _, arg := range opts.Args {
		if strings.ContainsFunc(arg, unicode.IsControl) {
			cmd.refuse("the argument %q holds a newline or another control character", excerpt([]byte(arg)))
		}
	}
	if len(opts.Args) > 0 {
		cmd.add("--").add(opts.Args...)
	}
	return field[Agent](ctx, c, cmd, "agent_started", "agent")
}

// Explanation says how herdr came to an agent's status.
type Explanation struct {
	Kind           string `json:"agent"`
	State          Status `json:"state"`
	MatchedRule    *Rule  `json:"matched_rule"`
	VisibleIdle    bool   `json:"visible_idle"`
	VisibleBlocker bool   `json:"visible_blocker"`
	VisibleWorking bool   `json:"visible_working"`
	// FallbackReason is set when no rule matched, and the state is a guess.
	FallbackReason string `json:"fallback_reason,omitempty"`
	Warning        string `json:"warning,omitempty"`
}

// Rule is one of herdr's rules for reading a screen.
type Rule struct {
	ID       string `json:"id"`
	Priority int    `json:"priority"`
	Region   string `json:"region"`
	State    Status `json:"state"`
}

// ExplainAgent says why an agent has its status.
func (c *Client) ExplainAgent(ctx context.Context, target string) (Explanation, error) {
	return bare[Explanation](ctx, c, agentCommand("explain", target))
}

func agentCommand(action, target string) *command {
	return newCommand("agent", action).word("the target", target)
}

func (c *Client) agentInfo(ctx context.Context, cmd *command) (Agent, error) {
	return field[Agent](ctx, c, cmd, "agent_info", "agent")
}
