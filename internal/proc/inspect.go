package proc

import "github.com/shirou/gopsutil/v4/process"

// Name returns a process's short name, or "" if it cannot be read.
func Name(pid int) string { return name(pid) }

// Parent returns the pid of a process's parent, or 0 if it cannot be read.
func Parent(pid int) int { return parent(pid) }

// Arguments returns a process's command line, or nil if it cannot be read.
func Arguments(pid int) []string {
	arguments, _ := (&process.Process{Pid: int32(pid)}).CmdlineSlice()
	return arguments
}

// Environment returns the variables that a process began with, or nil if they cannot be read.
func Environment(pid int) []string {
	variables, _ := (&process.Process{Pid: int32(pid)}).Environ()
	return variables
}

// Childless reports that a process certainly has no children.
func Childless(pid int) bool {
	children, err := (&process.Process{Pid: int32(pid)}).Children()
	return err == nil && len(children) == 0
}
