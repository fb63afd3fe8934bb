package e2e

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	tt "github.com/gitshepherd/git-shepherd/internal/recall/transcript/transcripttest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// These tests show how commands that need no pane treat the agents that have one.

func TestUpdateSkipsAgentsInTheMiddleOfATurn(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"busy", "[work]"}, []string{"asking", "[ask]"}, []string{"resting", "go"})
	busy := all[0]
	asking := all[1]
	resting := all[2]
	testrepo.Eventually(t, "herdr has seen each turn", func() bool {
		return busy.pane().Status == pane.Working &&
			asking.pane().Status == pane.Blocked &&
			resting.pane().Status != pane.Working
	})
	before := h.Tip("main")
	news := h.OnMain("news", "n", "n\n")

	h.says(0, herdArgs("update --all"), "its agent is working", "waits for an answer")
	h.is.Equal(h.Tip(busy.Branch), before)
	h.is.Equal(h.Tip(asking.Branch), before)
	h.is.Equal(h.Tip(resting.Branch), news)

	h.OnMain("more", "n", "more\n")
	h.herdr.Intercept("echo garbage; exit")
	h.says(1, herdArgs("update resting"), "may be working")
}

func TestRecallFindsAnAgentThatSharesTheMainCheckout(t *testing.T) {
	h := newHerd(t)
	recall := func(name, path string) string { return gjson.Get(h.Shepherd("recall", "--json", name), path).Raw }
	m := h.start("boss", "watch them", "--here")
	tt.Write(t, filepath.Join(h.herdr.Home, ".claude/projects"), h.Dir, 1, tt.User("somebody else's"))

	h.is.Equal(recall(h.Dir, "sessions.#"), "2")
	h.is.Equal(recall(m.ID, "sessions.#.ask.text"), `["watch them"]`)
	h.Shepherd("archive", m.ID)
	h.is.Equal(recall("boss", "sessions.#.ask.text"), `["watch them"]`)
}
