//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal away from cmd, so that ssh cannot prompt on it, and
// makes a timeout end ssh and credential helpers along with git.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
