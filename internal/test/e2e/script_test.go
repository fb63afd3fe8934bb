package e2e

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// The scripts pin what a person reads.
func TestScripts(t *testing.T) {
	t.Parallel()
	testrepo.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir: "../../../testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
	})
}
