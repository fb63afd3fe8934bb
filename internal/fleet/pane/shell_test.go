package pane_test

import (
	"os/exec"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestAShellLineMeansTheSameInEveryShell(t *testing.T) {
	const endsInBackslash = `ends in \`
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			testrepo.NeedProgram(t, shell)
			is := is.New(t)
			cmd := exec.Command(shell, "-c", pane.ShellLine("printf", "[%s]", endsInBackslash, awkward, "", "*"))
			cmd.Dir = t.TempDir()
			out, err := cmd.Output()
			is.NoErr(err)
			is.Equal(string(out), "["+endsInBackslash+"]["+awkward+"][][*]")
		})
	}
}
