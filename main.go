// Command git-shepherd gives each task a session, proves that branches have
// landed, and reaps what is spent, with an undo. Run it as `git shepherd`.
package main

import (
	"os"

	"github.com/gitshepherd/git-shepherd/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:])) }
