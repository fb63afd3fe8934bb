package proc

import (
	"errors"
	"os"
	"strconv"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

func scope() (boot, namespace string) {
	boot, _ = syscall.Sysctl("kern.bootsessionuuid")
	return boot, ""
}

func startStamp(pid int) (string, error) {
	p, err := process.NewProcess(int32(pid))
	if errors.Is(err, process.ErrorProcessNotRunning) {
		return "", ErrNoProcess
	}
	if err != nil {
		return "", err
	}
	if isZombie(pid) {
		return "", ErrNoProcess
	}
	millis, err := p.CreateTime()
	return strconv.FormatInt(millis, 10), err
}

// isZombie reports that a process has ended, and only waits for its parent to collect it.
func isZombie(pid int) bool {
	const zombie = 5 // SZOMB in <sys/proc.h>
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && info.Proc.P_stat == zombie
}

func parent(pid int) int {
	ppid, _ := (&process.Process{Pid: int32(pid)}).Ppid()
	return int(ppid)
}

func name(pid int) string {
	name, _ := (&process.Process{Pid: int32(pid)}).Name()
	return name
}

func listPIDs() ([]int, error) {
	if _, err := (&process.Process{Pid: int32(os.Getpid())}).Cwd(); err != nil {
		return nil, err
	}
	all, err := process.Pids()
	pids := make([]int, len(all))
	for i, pid := range all {
		pids[i] = int(pid)
	}
	return pids, err
}

func look(pid int, wanted func(string) bool) (sighting, bool) {
	p := &process.Process{Pid: int32(pid)}
	dir, err := p.Cwd()
	if err != nil || !wanted(dir) {
		return sighting{}, false // another user's, or it has just ended
	}
	s := sighting{Process: Process{PID: pid, Name: name(pid), Dir: dir}, parent: parent(pid)}
	s.environ, _ = p.Environ()
	return s, true
}
