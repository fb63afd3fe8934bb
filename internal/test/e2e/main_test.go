// Package e2e tests git-shepherd as its users run it: the real binary, on real git.
package e2e

import (
	"os"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }
