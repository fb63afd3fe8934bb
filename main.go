// Command git-shepherd gives each task a session, proves that branches have
// landed, and reaps what is spent, with an undo. Run it as `git shepherd`.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/gitshepherd/git-shepherd/internal/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		collectLate()
	}
	os.Exit(cli.Run(os.Args[1:]))
}

// collectLate puts off the first garbage collection until the heap has about 48 MiB, which most commands never reach.
// They keep most of what they allocate until they end, so collecting early gains little.
func collectLate() {
	debug.SetGCPercent(1200) // The first collection comes at this percentage of 4 MiB.
	afterFirstCollection := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new(*int), afterFirstCollection, 150)
}
