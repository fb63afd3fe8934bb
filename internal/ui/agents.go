package ui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

const noAgent = "It has no agent in a pane. N starts a session with one."

// refreshAgents asks about the agents apart from the plan, so that neither waits for the other.
func (b *board) refreshAgents() tea.Cmd {
	if !b.facts.agents.idle() {
		return nil
	}
	keys := keysOf(slices.DeleteFunc(slices.Clone(b.rows), func(r *row) bool { return r.Agent == "" }))
	if len(keys) == 0 {
		b.agentProblem = nil
		return nil
	}
	snapshot := b.snapshot
	return b.facts.agents.start(time.Second, func() arrival {
		statuses, err := snapshot.AgentStatuses(b.ctx, keys)
		return func() tea.Cmd {
			b.facts.statuses = statuses
			b.agentProblem = err
			b.arrange()
			return nil
		}
	})
}

// The statuses of an agent that the dashboard tells apart.
const (
	agentWorking     = "working"
	agentBlocked     = "blocked"
	agentDone        = "done"
	agentInterrupted = "interrupted"
)

var statusStyles = map[string]display.Style{
	agentWorking:     display.Green,
	agentBlocked:     display.Red,
	agentDone:        display.Yellow,
	agentInterrupted: display.Red,
}

func (b *board) statusOf(r *row) string { return cmp.Or(b.facts.statuses[r.Key], r.ReportedStatus) }

func (b *board) agentStatus(r *row) (string, display.Style) {
	return b.statusOf(r), statusStyles[b.statusOf(r)]
}

// agentTargets returns the targets that have an agent, and says so if there are none.
func (b *board) agentTargets() []*row {
	return b.targetsThat(func(r *row) bool { return r.Agent != "" }, noAgent)
}

// startAgent offers the kind of agent that was used last.
func (b *board) startAgent() tea.Cmd {
	latest := &row{}
	for _, r := range b.rows {
		if r.Agent != "" && (latest.Agent == "" || r.Created.After(latest.Created)) {
			latest = r
		}
	}
	b.ask("Agent: ", func(kind string) tea.Cmd {
		return b.compose("Task: ", func(task string) []string {
			return []string{"start", "--agent=" + strings.TrimSpace(kind), "--prompt=" + task}
		})
	})
	b.prompt.input.text = cmp.Or(latest.Agent, "claude")
	return nil
}

func (b *board) reply() tea.Cmd {
	rows := b.agentTargets()
	if len(rows) == 0 {
		return nil
	}
	command := "reply"
	whom := rows[0].Label
	if len(rows) > 1 {
		command = "broadcast"
		whom = display.Count(len(rows), "agent")
	}
	return b.compose("To "+whom+": ", func(text string) []string {
		return append([]string{command, "--prompt=" + text}, keysOf(rows)...)
	})
}

// compose asks for a message, and runs a command with it. An undelivered message is offered again.
func (b *board) compose(label string, command func(text string) []string) tea.Cmd {
	b.ask(label, func(text string) tea.Cmd {
		b.draft = text
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return b.execute(command(text), func(result printed) tea.Cmd {
			if result.ok {
				b.draft = ""
			}
			return b.report(result)
		})
	})
	b.prompt.input.text = b.draft
	return nil
}

// onAgent runs a command that takes one session on the current row, whatever is selected.
func (b *board) onAgent(command string) tea.Cmd {
	r := b.current()
	if r == nil || (r.Agent == "" && r.ReportedStatus == "") {
		b.status = noAgent
		return nil
	}
	return b.execute([]string{command, r.Key}, b.report)
}
