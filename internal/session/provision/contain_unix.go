//go:build unix

package provision

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// contain gives cmd a process group of its own, and returns what ends that group.
func contain(ctx context.Context, cmd *exec.Cmd) (end func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	signal := func(sig syscall.Signal) error { return syscall.Kill(-cmd.Process.Pid, sig) }
	cmd.Cancel = func() error { return signal(syscall.SIGTERM) }
	return func() {
		// The null signal only waits for the group to end by itself, which a group that is out of time may not.
		steps := []syscall.Signal{0, syscall.SIGTERM, syscall.SIGKILL}
		if ctx.Err() != nil {
			steps = steps[1:]
		}
		for _, sig := range steps {
			if cmd.Process == nil || signal(sig) != nil {
				return
			}
			for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
				if signal(0) != nil {
					return
				}
			}
		}
	}
}
