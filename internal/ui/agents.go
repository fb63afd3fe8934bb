package ui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
)

const noAgent = "It has no agent in herdr. N starts a session with one."

// refreshAgents asks herdr apart from the plan, so that neither waits for the other.
func (b *board) refreshAgents() tea.Cmd {
	if !b.facts.agents.idle() {
		return nil
	}
	f, rows := b.fleet, slices.DeleteFunc(slices.Clone(b.rows), func(r *row) bool { return r.agent == "" })
	if len(rows) == 0 {
		b.herdrProblem = nil
		return nil
	}
	return b.facts.agents.start(time.Second, func() arrival {
		seats := make([]*fleet.Seat, len(rows))
		for i, r := range rows {
			seats[i] = f.Seat(r.Entry)
		}
		found, err := fleet.Statuses(b.ctx, seats)
		return func() tea.Cmd {
			clear(b.facts.statuses)
			for i, r := range rows {
				b.facts.statuses[r.key] = found[seats[i]]
			}
			b.herdrProblem = err
			b.arrange()
			return nil
		}
	})
}

var statusStyles = map[herdr.Status]display.Style{herdr.Working: display.Green, herdr.Blocked: display.Red, herdr.Done: display.Yellow}

func (b *board) statusOf(r *row) herdr.Status { return herdr.Status(b.facts.statuses[r.key]) }

func (b *board) agentStatus(r *row) (string, display.Style) {
	return string(b.statusOf(r)), statusStyles[b.statusOf(r)]
}

// agentTargets returns the targets that have an agent, and says so if there are none.
func (b *board) agentTargets() []*row {
	return b.targetsThat(func(r *row) bool { return r.agent != "" }, noAgent)
}

// startAgent offers the kind of agent that was used last.
func (b *board) startAgent() tea.Cmd {
	latest := &row{}
	for _, r := range b.rows {
		if r.agent != "" && (latest.Session == nil || r.Session.Created.After(latest.Session.Created)) {
			latest = r
		}
	}
	b.ask("Agent: ", func(kind string) tea.Cmd {
		return b.compose("Task: ", func(task string) []string {
			return []string{"start", "--agent=" + strings.TrimSpace(kind), "--prompt=" + task}
		})
	})
	b.prompt.input.text = cmp.Or(latest.agent, "claude")
	return nil
}

func (b *board) reply() tea.Cmd {
	rows := b.agentTargets()
	if len(rows) == 0 {
		return nil
	}
	command, whom := "reply", rows[0].label
	if len(rows) > 1 {
		command, whom = "broadcast", display.Count(len(rows), "agent")
	}
	return b.compose("To "+whom+": ", func(text string) []string {
		return append([]string{command, "--prompt=" + text}, keysOf(rows)...)
	})
}

// compose asks for a message, and runs a command with it. One that did not get through is offered again.
func (b *board) compose(label string, command func(text string) []string) tea.Cmd {
	b.ask(label, func(text string) tea.Cmd {
		if b.draft = text; strings.TrimSpace(text) == "" {
			return nil
		}
		return b.execute(command(text), func(result outcome) tea.Cmd {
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
	if r == nil || r.agent == "" {
		b.status = noAgent
		return nil
	}
	return b.execute([]string{command, r.key}, b.report)
}
