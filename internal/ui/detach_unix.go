//go:build unix

package ui

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal away from cmd, so that nothing can prompt over the dashboard.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
