package agent

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// interpreters run an agent that is a script, whose name is then their first argument.
var interpreters = []string{"node", "bun", "sh", "bash"}

// Runs reports whether a process's name is that of a built-in agent.
func Runs(name string) bool { return kindNamed(name) != "" }

// KindOf returns the kind of built-in agent that a command line runs, or "".
func KindOf(arguments []string) string {
	if len(arguments) == 0 {
		return ""
	}
	program := filepath.Base(arguments[0])
	if len(arguments) > 1 && slices.Contains(interpreters, program) {
		program = filepath.Base(arguments[1])
	}
	return kindNamed(program)
}

func kindNamed(program string) string {
	kind := strings.TrimSuffix(program, "-agent")
	if _, err := fs.Stat(builtIn, "profiles/"+kind+".json"); err != nil {
		return ""
	}
	return kind
}
