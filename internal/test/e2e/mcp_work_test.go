package e2e

import (
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func mcpSeesAndMergesWork(t *testing.T) {
	r := testrepo.New(t)
	first := testrepo.JSON[report.Session](r, "start", "first")
	second := testrepo.JSON[report.Session](r, "start", "second")
	r.At(first.Worktree).Commit("First", "file", "first\n")
	r.At(second.Worktree).Commit("Second", "file", "second\n")
	c := mcpConnect(t, r.Dir)

	c.call("shepherd_diff", `"session":"first"`).has("files.#.path", `["file"]`)
	c.call("shepherd_conflicts", `"sessions":["first"]`).has("conflicts.0.paths", `["file"]`)
	c.refuses(`"rebase" keeps`, "shepherd_merge", `"sessions":["first"],"rebase":true,"message":"text"`)
	c.call("shepherd_merge", `"sessions":["first","second"]`).
		has("ok", "false").
		has("merged.#.removed", "[true]").
		has("stopped.#.reason", `["conflict"]`)
}
