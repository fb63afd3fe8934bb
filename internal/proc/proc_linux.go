package proc

import (
	"bufio"
	"errors"
	"fmt"
	"io"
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
	ended       bool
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
	open := strings.IndexByte(line, '(')
	end := strings.LastIndexByte(line, ')')
	fields := strings.Fields(line[end+1:])
	if open < 0 || end < open || len(fields) < 20 {
		return stat{}, fmt.Errorf("unexpected process status %q", line)
	}
	parent, err := strconv.Atoi(fields[1])
	ended := fields[0] == "Z" || fields[0] == "X"
	return stat{name: line[open+1 : end], start: fields[19], parent: parent, ended: ended}, err
}

func startStamp(pid int) (string, error) {
	s, err := readStat(pid)
	if err == nil && s.ended {
		err = ErrNoProcess
	}
	return s.start, err
}

func parent(pid int) int {
	s, _ := readStat(pid)
	return s.parent
}

func name(pid int) string {
	s, _ := readStat(pid)
	return s.name
}

func listPIDs() ([]int, error) {
	if _, err := os.Readlink("/proc/self/cwd"); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, err
}

func look(pid int, wanted func(string) bool) (sighting, bool) {
	folder := "/proc/" + strconv.Itoa(pid)
	dir, err := os.Readlink(folder + "/cwd")
	if err != nil || !wanted(dir) {
		return sighting{}, false // another user's, or it has just ended
	}
	s, err := readStat(pid)
	variables := readEnviron(folder + "/environ")
	if s.parent == 0 { // as it reads for a process that is collected during the read
		s, err = readStat(pid)
	}
	if errors.Is(err, ErrNoProcess) || s.ended {
		return sighting{}, false
	}
	return sighting{Process: Process{PID: pid, Name: s.name, Dir: dir}, parent: s.parent, environ: variables}, true
}

// environBuffer is larger than any usual environment. The kernel answers one read whole,
// whereas a process that ends between two reads would seem to lack its last variables.
const environBuffer = 128 << 10

// readEnviron returns nothing for a process that is hidden, or is starting or ending.
func readEnviron(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	environ, _ := io.ReadAll(bufio.NewReaderSize(file, environBuffer))
	return strings.FieldsFunc(string(environ), func(c rune) bool { return c == 0 })
}
