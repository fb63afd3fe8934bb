package proc

import (
	"errors"
	"os"
	"strconv"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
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
	millis, err := p.CreateTime()
	return strconv.FormatInt(millis, 10), err
}

func parent(pid int) int {
	ppid, _ := (&process.Process{Pid: int32(pid)}).Ppid()
	return int(ppid)
}

func scan(wanted func(string) bool, skipPrefix string) ([]Process, error) {
	self := &process.Process{Pid: int32(os.Getpid())}
	if _, err := self.Cwd(); err != nil {
		return nil, err
	}
	ownName, err := self.Name()
	if err != nil {
		return nil, err
	}
	pids, err := process.Pids()
	if err != nil {
		return nil, err
	}
	var found []Process
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		dir, err := p.Cwd()
		if err != nil || !wanted(dir) {
			continue // another user's, or it has just ended
		}
		name, _ := p.Name()
		if environ, _ := p.Environ(); !ownGit(name, ownName, parent(int(pid)), environ, skipPrefix) {
			found = append(found, Process{PID: int(pid), Name: name, Dir: dir})
		}
	}
	return found, nil
}
