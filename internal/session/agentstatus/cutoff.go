package agentstatus

import (
	"os"
	"strconv"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// Claude Code runs its end hook on a signal too, and the hook cannot tell a shutdown from a terminal
// that its owner closed. So the status is kept unseen, until it turns out which of them it was.

// shutdownTime is how long a machine or a tmux may outlive the agents that it ends as it goes down.
const shutdownTime = 2 * time.Minute

// CutsOff reports that a signal, and not its owner's word, ends an agent of this kind in a terminal.
// Ask it in the hook's own process. `claude -p` ends for the same reason, but from another entry point.
func (e Event) CutsOff(kind string) bool {
	return kind == Claude && e.Ends() && e.Reason == "other" && os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli"
}

// hearEnd forgets a conversation, unless it was cut off and there is something to resume.
func (s Store) hearEnd(event Event, agent Agent) error {
	if !event.CutsOff(agent.Kind) || !files.Exists(event.Transcript) {
		return files.IgnoreMissing(os.Remove(s.path(agent.Conversation)))
	}
	agent.Status = Interrupted
	agent.CutOff = true
	agent.Since = time.Now().UTC()
	return s.write(agent)
}

// lostItsHost reports that the machine has restarted since the agent ran, or that its tmux has ended.
func (a Agent) lostItsHost() bool {
	if server, err := strconv.Atoi(a.Tmux.ServerPID); err == nil && proc.Absent(server) {
		return true
	}
	self, err := proc.Identify(os.Getpid())
	return err == nil && a.Process != nil && a.Process.Host == self.Host && a.Process.Boot != self.Boot
}

// forgetIfClosed drops a cut-off agent whose host has run on, so that a later reboot does not bring it back.
func (s Store) forgetIfClosed(agent Agent) {
	if time.Since(agent.Since) > shutdownTime {
		_ = os.Remove(s.path(agent.Conversation)) // It is tried again at the next reading.
	}
}
