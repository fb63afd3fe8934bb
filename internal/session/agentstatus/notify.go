package agentstatus

import (
	"fmt"
	"os/exec"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// Notice says that an agent has come to need its owner.
type Notice struct {
	Agent
	// SessionID and Name are those of the agent's session. Outside a session, Name is the worktree's folder.
	SessionID, Name string
}

// Send starts the user's command, and does not wait for it, since the agent waits for its hook.
// The command gets the facts as variables, so a name never becomes shell code.
func (n Notice) Send(command, dir string) error {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = dir
	cmd.Env = append(git.Environ(),
		"GIT_SHEPHERD_SESSION="+n.SessionID,
		"GIT_SHEPHERD_NAME="+n.Name,
		"GIT_SHEPHERD_WORKTREE="+n.Worktree,
		"GIT_SHEPHERD_AGENT="+n.Kind,
		"GIT_SHEPHERD_STATUS="+string(n.Status),
	)
	proc.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot run shepherd.notify: %w", err)
	}
	return cmd.Process.Release()
}
