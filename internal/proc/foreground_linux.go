package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// ForegroundGroup returns the process group that reads from the terminal of a process.
func ForegroundGroup(pid int) (int, error) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	// After the name come the state, parent, group, session, terminal and foreground group.
	const position = 5
	line := string(data)
	fields := strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	if len(fields) <= position {
		return 0, fmt.Errorf("unexpected process status %q", line)
	}
	return strconv.Atoi(fields[position])
}
