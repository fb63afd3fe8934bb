package proc

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// On Linux /proc is read directly: its start time in ticks is exact, whereas a
// library's wall-clock time shifts when the clock is set.

var scope = sync.OnceValues(func() (boot, namespace string) {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ = os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(id)), namespace
})

type stat struct {
	name, start string
	parent      int
	zombie      bool
}

func readStat(pid int) (stat, error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		// A hidden process still answers the null signal, which delivers nothing.
		if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			return stat{}, ErrNoProcess
		}
		return stat{}, err
	}
	return parseStat(string(data))
}

// parseStat counts fields from the last ")", since the name may contain anything.
func parseStat(line string) (stat, error) {
	open, end := strings.IndexByte(line, '('), strings.LastIndexByte(line, ')')
	fields := strings.Fields(line[end+1:])
	if open < 0 || end < open || len(fields) < 20 {
		return stat{}, fmt.Errorf("unexpected process status %q", line)
	}
	parent, err := strconv.Atoi(fields[1])
	return stat{name: line[open+1 : end], start: fields[19], parent: parent, zombie: fields[0] == "Z"}, err
}

func startStamp(pid int) (string, error) {
	s, err := readStat(pid)
	if err == nil && s.zombie {
		err = ErrNoProcess
	}
	return s.start, err
}

func parent(pid int) int {
	s, _ := readStat(pid)
	return s.parent
}

func scan(wanted func(string) bool, skipPrefix string) ([]Process, error) {
	if _, err := os.Readlink("/proc/self/cwd"); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	self, err := readStat(os.Getpid())
	if err != nil {
		return nil, err
	}
	var found []Process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		dir, err := os.Readlink("/proc/" + entry.Name() + "/cwd")
		if err != nil || !wanted(dir) {
			continue // another user's, or it has just ended
		}
		s, err := readStat(pid)
		environ, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		variables := strings.FieldsFunc(string(environ), func(c rune) bool { return c == 0 })
		if !errors.Is(err, ErrNoProcess) && !s.zombie && !ownGit(s.name, self.name, s.parent, variables, skipPrefix) {
			found = append(found, Process{PID: pid, Name: s.name, Dir: dir})
		}
	}
	return found, nil
}
