// Command git-shepherd gives each task a session, proves that branches have
// landed, and reaps what is spent, with an undo. Run it as `git shepherd`.
package main

import (
	"os"
	"runtime/debug"

	"github.com/gitshepherd/git-shepherd/internal/cli"
)

func main() {
	// A command is short, and keeps most of what it allocates until it ends, so collecting often gains little.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(150)
	}
	os.Exit(cli.Run(os.Args[1:]))
}
