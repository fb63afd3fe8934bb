// Package e2e tests the real binary where a script cannot: on a terminal, under signals, as an MCP
// server, with agents in panes, or with a clock that the test moves. Every other behaviour is a
// script in testdata/script.
package e2e

import (
	"os"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }
