//go:build unix

package provision

import (
	"context"
	"os/exec"
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// contain gives cmd a process group of its own, and returns what ends that group.
// Each step of the ending waits for at most cmd.WaitDelay.
func contain(ctx context.Context, cmd *exec.Cmd) (end func()) {
	proc.Detach(cmd)
	signal := func(sig syscall.Signal) error { return syscall.Kill(-cmd.Process.Pid, sig) }
	cmd.Cancel = func() error { return signal(syscall.SIGTERM) }
	return func() {
		if cmd.Process == nil {
			return
		}
		// The null signal only waits for the group to end by itself, which a group that is out of time may not.
		steps := []syscall.Signal{0, syscall.SIGTERM, syscall.SIGKILL}
		if ctx.Err() != nil {
			steps = steps[1:]
		}
		for _, sig := range steps {
			if signal(sig) != nil || groupEnds(cmd.Process.Pid, cmd.WaitDelay) {
				return
			}
		}
	}
}

// groupEnds waits for a process group to end, and reports whether it did in time.
func groupEnds(group int, within time.Duration) bool {
	deadline := time.Now().Add(within)
	for proc.GroupRuns(group) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}
