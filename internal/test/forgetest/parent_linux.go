package forgetest

import (
	"os/exec"
	"syscall"
)

// endWithParent has the kernel end a server whose test panics or times out.
func endWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
