//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Detach gives cmd a session of its own, so that it can neither prompt on the terminal nor get its Ctrl-C.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
