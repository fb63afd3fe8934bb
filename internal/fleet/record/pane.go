package record

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// Pane is a terminal that we opened, with all the evidence that tells it from any other.
type Pane struct {
	Server     pane.Address `json:"server"`
	TerminalID string       `json:"terminal_id" record:"key"`
	// ID is what the server last called the pane. It proves nothing by itself.
	ID string `json:"pane_id,omitempty"`
	// Mark is the random text that the pane keeps when herdr restores it.
	Mark string `json:"mark,omitempty"`
	// Shell is the pane's shell. Its name tells it from a program that it became by exec.
	Shell     proc.Identity `json:"shell"`
	ShellName string        `json:"shell_name"`
	// ServerProcess is the multiplexer that started the shell.
	ServerProcess proc.Identity `json:"server_process,omitzero"`
	// Agent is the process that was last known to be the session's agent.
	Agent proc.Identity `json:"agent_process,omitzero"`
	// Exited notes that the agent was seen to have left the pane while its shell ran on.
	Exited bool `json:"exited,omitempty"`
	// Restored notes that herdr brought the pane back with a new shell, and that the agent has not returned.
	Restored bool `json:"restored,omitempty"`
	// State is what the multiplexer was last given to show.
	State string `json:"state,omitempty"`
}

// SetShell records the process with that pid as the pane's shell. If the
// process cannot be identified, it keeps the session live like any other.
func (p *Pane) SetShell(pid int) {
	p.Shell, _ = proc.Identify(pid)
	p.ShellName = proc.Name(pid)
	p.ServerProcess, _ = proc.Identify(proc.Parent(pid))
}

// SetAgent records the process with that pid as the agent.
func (p *Pane) SetAgent(pid int) {
	p.Agent, _ = proc.Identify(pid)
	p.Exited = false
	p.Restored = false
}

// ShellRuns reports that the pane's first process still runs.
func (p *Pane) ShellRuns() bool { return p.Shell.State() == proc.Running }

// IsShell reports that the pane's first process still runs, and is still the shell.
func (p *Pane) IsShell() bool { return p.ShellRuns() && proc.Name(p.Shell.PID) == p.ShellName }

// Vacant reports that closing the pane would end nothing but its shell.
func (p *Pane) Vacant() bool { return p.AwaitsShell() || (p.IsShell() && proc.Childless(p.Shell.PID)) }

// AwaitsShell reports that herdr has restored the pane, and has yet to start anything in it.
func (p *Pane) AwaitsShell() bool { return p.Restored && p.Shell.PID == 0 }

// Started reports that a process is the pane's shell, or descends from it.
func (p *Pane) Started(pid int) bool {
	return p.ShellRuns() && slices.Contains(proc.Lineage(pid), p.Shell.PID)
}

// Interrupted reports that the multiplexer ended under the agent, as at a crash or a reboot.
// Ask it only of a pane whose agent does not run.
func (p *Pane) Interrupted() bool {
	diedWithServer := !p.ShellRuns() && p.ServerProcess.State() == proc.Gone
	return !p.Exited && (p.Restored || diedWithServer)
}

// AgentRuns reports that the process last known to be the agent still runs.
func (p *Pane) AgentRuns() bool { return p.Agent.State() == proc.Running }

// AgentInForeground reports that the process last known to be the agent still reads the pane's keyboard.
func (p *Pane) AgentInForeground() bool {
	if !p.AgentRuns() || !p.ShellRuns() || p.Agent.PID == p.Shell.PID {
		return false
	}
	group, err := proc.ForegroundGroup(p.Shell.PID)
	return err == nil && group == p.Agent.PID
}
