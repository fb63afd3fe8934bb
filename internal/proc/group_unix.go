//go:build unix

package proc

import (
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// GroupRuns reports whether a process group has a member that has not ended. The null signal alone would
// count those that have, until they are collected, and a container's first process may never collect them.
func GroupRuns(group int) bool {
	if syscall.Kill(-group, 0) != nil {
		return false
	}
	pids, err := listPIDs()
	if err != nil {
		return true
	}
	return slices.ContainsFunc(pids, func(pid int) bool {
		its, err := unix.Getpgid(pid)
		return err == nil && its == group && !Absent(pid)
	})
}
