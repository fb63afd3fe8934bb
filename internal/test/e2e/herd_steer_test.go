package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestListAttachAndRead(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{"busy", "[work]"},
		[]string{"asking", "[ask]"},
		[]string{"quit", "hello there"},
		[]string{"closed", "go"},
	)
	busy := all[0]
	asking := all[1]
	quit := all[2]
	closed := all[3]
	h.says(0, herdArgs("read quit"), "> hello there\n● Done.")
	quit.exits()
	h.is.NoErr(h.client.ClosePane(t.Context(), closed.pane().ID))

	statuses := map[string]string{}
	calls := h.callsDuring(func() {
		for _, s := range h.list("--grace", "0") {
			statuses[s.Name] = s.Agent.Status + " " + s.State
		}
	})
	h.is.Equal(calls, []string{"pane list"})
	h.is.Equal(
		statuses,
		map[string]string{
			"busy":   "working live",
			"asking": "blocked live",
			"quit":   "exited reapable",
			"closed": "gone reapable",
		},
	)
	h.says(0, herdArgs("list"), "claude working")

	for _, m := range []member{busy, asking, quit} {
		h.Shepherd("attach", m.Name)
		h.is.True(m.focused())
	}
	h.says(2, herdArgs("read closed"), "its pane is gone", "git shepherd resume "+closed.ID)

	h.Shepherd("reap", "--grace", "0")
	h.is.Equal(len(h.panes()), 2) // the shell that was left went with its session
	h.herdr.Intercept("echo garbage; exit")
	h.says(0, herdArgs("list"), "claude unknown", "status is not known")
}

func TestReplyArrivesAsOneMessageAndNeverAsACommand(t *testing.T) {
	h := newHerd(t)
	m := h.start("a", "go")
	sent := map[string]string{
		"one\r\ntwo\x1b[201~\r/exit\x03": "one\ntwo\n/exit",
		"/clear":                         "Message: /clear",
		"!touch made":                    "Message: !touch made",
		"exit":                           "Message: exit",
		"--session=other":                "Message: --session=other",
		`ends in \`:                      `ends in \`,
	}
	wanted := []string{"go"}
	var replies sync.WaitGroup // at once: no two may run into one message
	for text, arrives := range sent {
		wanted = append(wanted, arrives)
		replies.Go(func() { h.Try("reply", "a", "--", text) })
	}
	replies.Wait()
	h.is.Equal(slices.Sorted(slices.Values(m.got("message"))), slices.Sorted(slices.Values(wanted)))
	h.is.Equal(m.got("command"), nil)
	h.says(2, herdArgs("reply a", "\x1b[201~"), "the message is empty")
	h.says(2, herdArgs("reply a use the --json flag"), "in the middle of the text", "-- TEXT")
	h.says(2, herdArgs("reply a", "- item"), "-- TEXT")
	h.says(2, herdArgs("reply nobody hello"), "no such session")

	// The agent leaves after herdr's listing, with its box still on the screen.
	listing, err := h.Command(filepath.Join(h.herdr.Bin, "herdr"), "--session", herdSession, "pane", "list").Output()
	h.is.NoErr(err)
	m.exits()
	h.herdr.Intercept(`[ "$2" = list ] && exec cat ` + h.file("listing", string(listing)))
	h.says(1, herdArgs("reply a touch made"), "its agent has exited")
}

func TestBroadcastSkipsEveryScreenThatIsNotFree(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{
			"free",
			"go",
		},
		[]string{"codex", "go", "--agent", "codex"},
		[]string{"busy", "[work]"},
		[]string{"moved", "go"},
		[]string{
			"asking",
			"[ask]",
		},
		[]string{"rewinding", "[rewind]"},
		[]string{"strange", "[garble]"},
		[]string{"typing", "go"},
		[]string{"quit", "go"},
	)
	all[7].types("half a tho", "half a tho")
	all[8].exits()
	_, err := h.client.MovePane(t.Context(), all[3].pane().ID, herdr.MoveOptions{NewWorkspace: true})
	h.is.NoErr(err)
	h.Shepherd("start", "plain")

	calls := h.callsDuring(func() {
		h.says(
			1,
			herdArgs("broadcast", "touch made"),
			"Sent 4 of 9.",
			"asking: not delivered: it is blocked at a prompt",
			"rewinding: not delivered: it is blocked at a prompt",
			"strange: not delivered: it shows a screen",
			"typing: not delivered: it holds unsent text",
			"quit: not delivered: its agent has exited",
		)
	})
	h.is.Equal(strings.Count(strings.Join(calls, ","), "list"), 1)
	h.is.Equal(strings.Count(strings.Join(calls, ","), "pane run"), 4)
	for _, m := range []member{all[0], all[1], all[3]} {
		h.is.Equal(m.got("message"), []string{"go", "touch made"})
	}
	named := testrepo.JSON[report.AgentResults](h.Repo, "broadcast", "again", "free", "free", "plain")
	h.is.Equal([]int{*named.Sent, named.Total}, []int{1, 2})
	h.is.Equal(h.callsDuring(func() {
		for _, command := range []string{"broadcast hello", "halt", "retry"} {
			h.says(2, herdArgs(command, "busy", "nobody"), "no such session")
		}
	}), nil)
}

func TestReplyThatStaysInTheBoxIsNotDelivered(t *testing.T) {
	h := newHerd(t)
	h.start("a", "[deaf]")
	h.Git("config", "shepherd.agentTimeout", "2s")
	h.says(1, herdArgs("reply a hello"), "still in the input box")
}

func TestAPaneWithOurIDButAnotherTerminalIsNeverTouched(t *testing.T) {
	h := newHerd(t)
	m := h.start("a", "go")
	id := m.pane().ID
	h.is.NoErr(h.client.StopSession(t.Context(), herdSession))
	h.says(2, herdArgs("halt"), "herdr cannot be listed")
	h.herdr.Start(herdSession)
	_, err := h.client.StartAgent(t.Context(), herdr.AgentOptions{Name: "stranger", Kind: "claude", PaneID: id})
	h.is.NoErr(err)

	calls := h.callsDuring(func() {
		h.says(1, herdArgs("reply a hello"), "its pane is gone")
		h.says(0, herdArgs("halt"), "Halted 0.")
		h.says(2, herdArgs("resume a --force"), "which is not ours")
		h.says(0, herdArgs("down"), "session beacon: not stopped, it holds 1 pane that this repository did not open")
		h.says(1, herdArgs("archive a"), "running in its worktree")
	})
	for _, call := range calls {
		h.is.True(slices.Contains([]string{"pane list", "--version", "status server", "session list"}, call))
	}
}

func TestHaltInterruptsExactlyThisRepositorysWorkingAgents(t *testing.T) {
	inHerdrAndTmux(t, func(t *testing.T, h *herd) {
		all := h.startAll(
			[]string{
				"busy",
				"[work]",
			},
			[]string{"codex", "[work]", "--agent", "codex"},
			[]string{"early", "[stall]"},
			[]string{"queued", "[work]"},
			[]string{
				"idle",
				"go",
			},
			[]string{"background", "[background]"},
			[]string{"asking", "[ask]"},
			[]string{"caller", "[work]"},
		)
		other := h.other()
		elsewhere := other.start("elsewhere", "[work]")
		h.Shepherd("reply", "queued", "[work] more")

		all[7].inside().says(1, herdArgs("halt caller"), "caller: not halted: this command runs in it")
		all[7].inside().
			says(0, herdArgs("halt"), "busy: halted", "early: halted; its input box holds text", "Halted 4.")
		for i, interrupts := range []int{1, 1, 1, 2, 0, 0, 0, 0} {
			h.is.Equal(len(all[i].got("interrupt"))+len(all[i].got("answer")), interrupts)
		}
		h.is.Equal(elsewhere.got("interrupt"), nil)

		nowhere := *h
		nowhere.Repo = h.At(testrepo.TempDir(t))
		listed := testrepo.JSON[report.Everywhere](nowhere.Repo, "list", "--everywhere").Repositories
		h.is.Equal(len(listed[0].Sessions)+len(listed[1].Sessions), 9)
		nowhere.says(0, herdArgs("halt --everywhere"), "elsewhere in "+other.Dir+": halted", "Halted 2.")
		nowhere.says(1, herdArgs("broadcast --everywhere hello"), "Sent 7 of 9.")
		h.is.Equal(elsewhere.got("message"), []string{"[work]", "hello"})
	})
}

func TestHaltNeverClaimsWhatItDidNotSee(t *testing.T) {
	h := newHerd(t)
	h.start("mule", "[stubborn]")
	h.Git("config", "shepherd.agentTimeout", "2s")
	h.says(1, herdArgs("halt"), "mule: not halted: it is still working", "Halted 0.")
	h.herdr.Intercept("echo garbage; exit")
	h.is.Equal(h.says(2, herdArgs("halt"), "herdr cannot be listed").Stdout, "")
}

func TestResumeReusesALiveAgentAndRestoresADeadOne(t *testing.T) {
	inHerdrAndTmux(t, func(t *testing.T, h *herd) {
		all := h.startAll(
			[]string{"a", "remember this", "--model", "opus"},
			[]string{"c", "and this", "--agent", "codex"},
		)
		a := all[0]
		codex := all[1]
		terminal := a.pane().Terminal
		h.Shepherd("release", "a")
		h.is.Equal(testrepo.JSON[report.AgentSession](h.Repo, "resume", "a").Result, "reused")
		h.is.Equal(a.pane().Terminal, terminal)
		h.is.True(!a.listed().Released)

		a.types("unsent", "unsent")
		h.says(0, herdArgs("resume a --force"), "Resumed session", `its input box held "unsent"`)
		h.is.True(a.pane().Terminal != terminal)
		args, _ := a.lastStart()
		h.is.Equal(args, "--resume "+a.Agent.Conversation+" --permission-mode manual --model opus")

		codex.exits()
		h.Shepherd("release", "c")
		h.Shepherd("resume", "c")
		h.says(0, herdArgs("read c"), "and this")
		h.is.Equal(codex.listed().State, "live")
		h.is.True(!codex.listed().Released)
		h.is.Equal(len(h.panes()), 2)

		a.exits()
		a.types("sleep 60\r", "sleep 60")
		testrepo.Eventually(
			t,
			"the shell's command keeps the session live",
			func() bool { return a.listed("--grace", "0").State == "live" },
		)
		h.says(2, herdArgs("resume a"), "something else runs in its pane")
	})
}

func TestRetrySteersTheLiveAndResumesTheDead(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		all := h.startAll(
			[]string{"live", "[limit]"},
			[]string{"dead", "[limit]"},
			[]string{"codex", "[limit]", "--agent", "codex"},
			[]string{"fine", "You've hit your limit"},
			[]string{"typing", "[limit]"},
		)
		all[1].exits()
		all[4].types("wait", "wait")
		h.is.Equal(all[1].holds(), []string{"usage-limit"}) // from its transcript: nothing has flagged it yet

		h.says(1, herdArgs("retry --prompt", "carry on"), "live: steered", "codex: steered", "dead: resumed",
			"typing: not retried: it holds unsent text", "Steered 2 and resumed 1 of 4")
		for i, m := range all {
			h.is.Equal(slices.Contains(m.got("message"), "carry on"), i < 3)
			h.is.Equal(m.listed().Limited, i == 4)
		}
		h.says(0, herdArgs("retry live dead codex"), "of 0 halted")
	})
}
