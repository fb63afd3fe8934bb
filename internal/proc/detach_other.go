//go:build !unix

package proc

import "os/exec"

// Detach does nothing on a system that has no sessions.
func Detach(*exec.Cmd) {}
