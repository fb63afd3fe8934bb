package agent

import (
	"io/fs"
	"strings"
)

// Runs reports whether a process's name is that of a built-in agent.
func Runs(name string) bool {
	_, err := fs.Stat(builtIn, "profiles/"+strings.TrimSuffix(name, "-agent")+".json")
	return err == nil
}
