package proc

import "golang.org/x/sys/unix"

// ForegroundGroup returns the process group that reads from the terminal of a process.
func ForegroundGroup(pid int) (int, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, err
	}
	return int(info.Eproc.Tpgid), nil
}
