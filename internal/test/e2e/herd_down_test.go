package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// prints runs a command, and checks its exit code and its lines. Only the last one's place is fixed.
func (h *herd) prints(code int, command string, lines ...string) {
	h.t.Helper()
	got := strings.Split(strings.TrimSpace(h.says(code, herdArgs(command)).Stdout), "\n")
	slices.Sort(got[:len(got)-1])
	slices.Sort(lines[:len(lines)-1])
	h.is.Equal(strings.Join(got, "\n"), strings.Join(lines, "\n"))
}

func TestDownStopsFreeAgentsAndUpResumesThem(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{"keeper", "remember"},
		[]string{"codex", "go", "--agent", "codex"},
		[]string{"earlier", "go"},
		[]string{"quit", "go"},
	)
	all[2].types("/exit", "/exit")
	all[3].exits()

	calls := h.callsDuring(func() {
		h.prints(
			0,
			"down --dry-run",
			"keeper: would type /exit, and close its pane",
			"codex: would type /exit, and close its pane",
			"earlier: would type /exit, and close its pane",
			"  its box already holds this exit text; it is cleared first (ctrl+c)",
			"quit: has exited; would close its pane",
			"session beacon: would be stopped and cleared",
		)
	})
	h.is.True(!slices.ContainsFunc(calls, func(call string) bool {
		return strings.HasPrefix(call, "agent") || call == "pane run" || call == "pane close"
	}))
	h.is.True(!all[0].listed().Stopped)

	h.prints(
		0,
		"down",
		"keeper: stopped",
		"codex: stopped",
		"earlier: stopped",
		"quit: had exited; closed its pane",
		"session beacon: stopped and cleared",
	)
	h.is.Equal(all[2].got("clear"), []string{"/exit"})
	sessions, err := h.client.Sessions(t.Context())
	h.is.NoErr(err)
	h.is.Equal(len(sessions), 1)
	h.is.Equal(h.callsDuring(func() { h.is.Equal(all[0].holds(), []string{"stopped"}) }), nil)
	h.prints(0, "down", "session beacon is not running: nothing to stop")

	h.Shepherd("archive", "earlier")
	h.says(0, herdArgs("up"), "session beacon: started\n", "keeper: resumed", "codex: resumed")
	h.is.Equal(len(h.panes()), 2)
	h.is.True(!all[0].listed().Stopped)
	h.says(0, herdArgs("read keeper"), "remember")
	h.prints(0, "up", "session beacon: already running")
}

func TestDownSaysWhyItLeavesAnAgentAndAbandonClosesIt(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{"busy", "[work]"},
		[]string{"asking", "[ask]"},
		[]string{"question", "[background]"},
		[]string{"typing", "go"},
		[]string{"keyless", "go", "--agent", "codex"},
		[]string{"strange", "[garble]"},
		[]string{"nameless", "go"},
	)
	all[2].types("/exit\r", "Background work is running")
	all[3].types("half", "half")
	all[4].types("/exit", "/exit")
	h.At(h.herdr.Config).Write("git-shepherd/agents/codex.json", `{"clear": []}`)
	h.At("/").
		Write(all[6].recordPath(), strings.Replace(h.At("/").Read(all[6].recordPath()), `"kind": "claude",`, "", 1))
	before := len(h.herdr.Events())

	h.prints(
		1,
		"down",
		"busy: is working (`--wait` waits for it); left running",
		"asking: is blocked at a prompt, which `git shepherd` never answers; left running",
		"question: sits at its own exit question; left running (git shepherd down --abandon closes it)",
		"typing: holds unsent text in its input box; left running",
		"keyless: holds this CLI's exit text (/exit) unsent in its input box; "+
			"left running (the owner sends it or clears it in its pane)",
		"strange: shows a screen the profile does not recognise; left running",
		"nameless: the state doesn't say which CLI it runs, so it can't be asked to exit; "+
			"left running (git shepherd down --abandon closes it without typing)",
		"session beacon: not stopped, 7 agents left in it",
	)
	h.is.True(!all[0].listed().Stopped)
	h.says(
		0,
		herdArgs("down --abandon"),
		"busy: is working; closed its pane",
		"question: sits at its own exit question; closed its pane",
		"session beacon: stopped and cleared",
	)
	h.is.Equal(len(h.herdr.Events()), before) // no key reached any of them
	h.is.True(all[0].listed().Stopped)
}

func TestDownConfirmsEachExit(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"slow", "[linger]"}, []string{"tasks", "[background]"}, []string{"mute", "go"})
	h.herdr.Intercept(`[ "$2 $3" = "run ` + all[2].pane().ID + `" ] && exit 1`)
	h.Git("config", "shepherd.agentTimeout", "2s")
	const remedy = "; left running (git shepherd down --abandon closes it)"
	h.prints(1, "down", "slow: its exit was sent, and it did not leave within 2s"+remedy,
		"tasks: its exit was sent, and it asks whether to end its background work"+remedy,
		`mute: its exit could not be typed: [herdr_failed] herdr exited with status 1: ""`+remedy,
		"session beacon: not stopped, 3 agents left in it")
	h.is.True(!slices.ContainsFunc(h.list(), func(s report.ListedSession) bool { return s.Stopped }))
	h.Git("config", "shepherd.agentTimeout", "100ms")
	h.says(
		0,
		herdArgs("down --abandon"),
		"slow: its exit was sent, and it did not leave within 100ms; closed its pane",
		"stopped and cleared",
	)
	h.is.Equal(all[1].got("answer"), nil)
}

func TestDownWaitsForATurnToEnd(t *testing.T) {
	h := newHerd(t)
	m := h.start("busy", "[work]")
	id := m.pane().ID
	done := make(chan testrepo.Result)
	before := len(h.herdr.Calls())
	go func() { done <- h.Try("down", "--wait") }()
	testrepo.Eventually(t, "down has looked twice", func() bool {
		reads := 0
		for _, call := range h.herdr.Calls()[before:] {
			reads += strings.Count(strings.Join(call.Args, " "), "pane read")
		}
		return reads >= 2
	})
	h.is.Equal(m.got("exit"), nil)
	h.is.NoErr(h.client.SendKeys(t.Context(), id, "esc"))
	h.is.Equal((<-done).Stdout, "busy: stopped\nsession beacon: stopped and cleared\n")
}

func TestDownFromInsideASessionLeavesTheOwnersSeats(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{"lead", "go", "--role", "orchestrator"},
		[]string{"ops", "go", "--role", "operator"},
		[]string{"worker", "go"},
	)
	inside := all[0].inside()
	inside.says(2, herdArgs("down --abandon"), "only the owner may pass --abandon")
	h.is.Equal(len(h.panes()), 3)
	const left = ": left running; only the owner stops the orchestrator's or the operator's seat"
	inside.prints(
		1,
		"down --wait",
		"lead"+left,
		"ops"+left,
		"worker: stopped",
		"session beacon: not stopped, 2 agents left in it",
	)
	h.prints(0, "down", "lead: stopped", "ops: stopped", "session beacon: stopped and cleared")
}

func TestDownLeavesSessionsOfHerdrThatAreNotOursToStop(t *testing.T) {
	h := newHerd(t)
	_, err := h.client.CreateWorkspace(t.Context(), herdr.CreateOptions{})
	h.is.NoErr(err)
	h.prints(0, "down --abandon", "session beacon: not stopped, it holds 1 pane that this repository did not open")
	h.is.Equal(len(h.panes()), 1)

	h.Git("config", "--unset", "shepherd.herdrSession")
	h.prints(0, "up", "session default: started")
	h.start("a", "go")
	h.prints(0, "down", "a: stopped", "session default: herdr's default session is never stopped")
	server, err := h.herdr.Client("default").Server(t.Context())
	h.is.NoErr(err)
	h.is.True(server.Running)
}

func TestASessionThatDidNotClearIsClearedByUp(t *testing.T) {
	h := newHerd(t)
	h.herdr.Intercept(`[ "$2" = delete ] && exit 1`)
	h.prints(0, "down", "session beacon: stopped; it did not clear")
	h.herdr.Intercept("")
	h.is.True(slices.Contains(h.callsDuring(func() { h.prints(0, "up", "session beacon: started") }), "session delete"))
}
