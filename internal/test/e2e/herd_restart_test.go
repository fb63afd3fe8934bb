package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// crash ends the multiplexer with all its panes, as a reboot does.
func (h *herd) crash(members ...member) {
	h.t.Helper()
	if h.tmux != nil {
		h.tmux.Run("kill-server")
	} else {
		h.is.NoErr(h.client.StopSession(h.t.Context(), herdSession))
	}
	for _, m := range members {
		testrepo.Eventually(h.t, m.Name+" has ended", func() bool {
			was := m.record().Pane
			return !was.AgentRuns() && !was.ShellRuns()
		})
	}
}

func (h *herd) handOff() {
	h.t.Helper()
	h.herdr.Run(herdSession, "server", "live-handoff")
}

// integrate tells herdr the agent's conversation, as herdr's own integration does.
func (m member) integrate() {
	m.h.t.Helper()
	kind := m.Agent.Kind
	m.h.herdr.Run(herdSession, "pane", "report-agent-session", m.pane().ID,
		"--source", "herdr:"+kind, "--agent", kind, "--agent-session-id", m.Agent.Conversation)
}

func (m member) awaitStatus(status string) {
	m.h.t.Helper()
	testrepo.Eventually(m.h.t, m.Name+" is "+status, func() bool { return m.listed().Agent.Status == status })
}

// awaitAgentIn waits until herdr takes an agent that has drawn its screen for idle.
func (h *herd) awaitAgentIn(paneID string) {
	h.t.Helper()
	testrepo.Eventually(h.t, "an agent rests in "+paneID, func() bool {
		listed, err := h.client.Pane(h.t.Context(), paneID)
		return err == nil && listed.Status == herdr.Idle && listed.TerminalTitle != ""
	})
}

func TestAgentsStayOursThroughAHandoff(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"busy", "[work]"}, []string{"released", "go"})
	busy := all[0]
	terminal := busy.pane().Terminal
	// The record of an earlier release has only the terminal and the shell.
	earlier := all[1].record()
	earlier.Pane.ID = ""
	earlier.Pane.Mark = ""
	h.is.NoErr(earlier.Write(filepath.Dir(all[1].recordPath())))
	h.handOff()

	// For a moment after a handoff, herdr lists no agent in any pane.
	listing := strings.ReplaceAll(h.herdr.Run(herdSession, "pane", "list"), `"agent":"claude",`, "")
	h.herdr.Intercept(`[ "$2" = list ] && exec cat ` + h.file("listing", listing))
	h.says(0, herdArgs("halt"), "busy: halted", "Halted 1.")
	h.herdr.Intercept("")
	h.is.Equal(len(busy.got("interrupt")), 1)
	h.is.True(busy.pane().Terminal != terminal)
	h.says(0, herdArgs("broadcast hello"), "Sent 2 of 2.")
	h.prints(0, "down", "busy: stopped", "released: stopped", "session beacon: stopped and cleared")
}

func TestARestoredShellIsReusedAndHoldsNothing(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"wanted", "remember this"}, []string{"spent", "go"})
	wanted := all[0]
	id := wanted.pane().ID
	h.crash(all...)
	h.herdr.Start(herdSession)

	// No command has asked herdr since the restart.
	h.says(0, herdArgs("reap spent --grace 0"), all[1].ID)
	h.is.Equal(len(h.panes()), 1)
	h.is.Equal(wanted.listed().Agent.Status, "interrupted")

	wanted.types("touch half-typed", "half-typed")
	h.says(0, herdArgs("resume wanted"), "Resumed session")
	h.is.Equal(len(h.panes()), 1)
	h.is.Equal(wanted.pane().ID, id)
	args, env := wanted.lastStart()
	h.is.True(strings.HasPrefix(args, "--resume "+wanted.Agent.Conversation))
	h.is.Equal(env["TMPDIR"], env["GIT_SHEPHERD_TMP"])
	h.is.Equal(wanted.tree().Git("status", "--porcelain"), "")
	h.says(0, herdArgs("read wanted"), "remember this")
	h.says(0, herdArgs("archive wanted"), "Archived 1")
}

func TestAnAgentThatComesBackWithOurConversationIsOurs(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"by-herdr", "go"}, []string{"by-hand", "go"})
	ids := []string{all[0].pane().ID, all[1].pane().ID}
	all[0].integrate()
	h.crash(all...)
	h.herdr.Start(herdSession)
	h.herdr.Type(herdSession, ids[1], "claude --resume "+all[1].Agent.Conversation+"\r")
	for _, id := range ids {
		h.awaitAgentIn(id)
	}

	h.says(0, herdArgs("broadcast [work]"), "Sent 2 of 2.")
	h.says(0, herdArgs("halt"), "Halted 2.")
	h.is.Equal(testrepo.JSON[report.AgentSession](h.Repo, "resume", "by-herdr").Result, "reused")
	h.says(0, herdArgs("doctor"), "none is out of reach, in 2 panes")
	h.prints(0, "down", "by-herdr: stopped", "by-hand: stopped", "session beacon: stopped and cleared")
}

func TestAPaneThatHerdrHasYetToResumeIsReplaced(t *testing.T) {
	h := newHerd(t)
	m := h.start("a", "go")
	id := m.pane().ID
	m.integrate()
	h.crash(m)
	h.herdr.Start(herdSession)
	h.awaitAgentIn(id)
	// Until herdr starts the agent, it lists the pane with it, and denies that the pane has processes.
	h.herdr.Intercept(`[ "$2 $4" = "process-info ` + id + `" ] && ` + herdrError("pane_not_found", "pane not found"))

	h.is.Equal(m.listed().Agent.Status, "interrupted")
	h.says(0, herdArgs("resume --all"), "a: resumed")
	h.is.Equal(len(h.panes()), 1)
	h.says(0, herdArgs("reply a hello"), "a: sent")
}

func TestAnAgentOutOfReachFailsHaltDownAndDoctor(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"hidden", "[work]"}, []string{"moved", "go"})
	// The user closes one pane, and goes on with its conversation in a pane of their own.
	h.is.NoErr(h.server.Close(t.Context(), all[1].pane()))
	theirs, err := h.client.CreateWorkspace(t.Context(), herdr.CreateOptions{Dir: all[1].Worktree})
	h.is.NoErr(err)
	h.herdr.Type(herdSession, theirs.Pane.ID, "claude --resume "+all[1].Agent.Conversation+"\r")
	h.awaitAgentIn(theirs.Pane.ID)
	h.says(0, herdArgs("why moved"), "in herdr's pane "+theirs.Pane.ID)
	// Another server has taken the socket, and the first still runs the other agent.
	h.herdr.Intercept(`[ "$1 $2" = "pane list" ] && echo '{"result":{"type":"pane_list","panes":[]}}' && exit`)

	for _, command := range []string{"halt", "down", "doctor"} {
		h.says(1, herdArgs(command), "may be running out of reach", "still runs, but in none of the panes",
			"has its conversation, outside our pane")
	}
	h.says(2, herdArgs("resume hidden --force"), "out of reach")
	h.says(2, herdArgs("resume moved"), "already has its conversation")
	h.is.Equal(all[0].got("interrupt"), nil)
	h.is.Equal(len(h.panes()), 2) // down has not stopped the server
}

func TestResumeAllBringsBackWhatACrashInterrupted(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		all := h.startAll(
			[]string{"claude", "quince"},
			[]string{"codex", "medlar", "--agent", "codex"},
			[]string{"quit", "go"},
		)
		all[2].exits()
		all[2].awaitStatus("exited")
		h.says(0, herdArgs("resume --all"), "Resumed 0 of 0 interrupted.")
		h.crash(all...)

		for i, status := range []string{"interrupted", "interrupted", "gone"} {
			h.is.Equal(all[i].listed().Agent.Status, status)
		}
		h.says(0, herdArgs("list"), "Next: git shepherd resume --all")
		h.says(0, herdArgs("resume --all"), "claude: resumed", "codex: resumed", "Resumed 2 of 2 interrupted.")
		h.says(0, herdArgs("read claude"), "quince")
		h.says(0, herdArgs("read codex"), "medlar")
		h.is.Equal(len(all[2].got("start")), 1)
		h.says(2, herdArgs("resume --all quit"), "pass nothing else")
	})
}

func TestTheScreenOutranksHerdrsIdle(t *testing.T) {
	h := newHerd(t)
	all := h.startAll([]string{"streaming", "[stream]"}, []string{"rewinding", "[rewind]"})
	for i, status := range []string{"working", "blocked"} {
		h.awaitAgentIn(all[i].pane().ID)
		h.is.Equal(all[i].pane().Status, pane.Idle)
		h.is.Equal(all[i].listed().Agent.Status, status)
	}
}

func TestASessionsStateIsOfferedToTheSidebar(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		m := h.start("a", "go")
		shown := func() string {
			if h.tmux != nil {
				return h.tmux.Run("display-message", "-p", "-t", m.pane().ID, "#{@shepherd}")
			}
			workspace := h.herdr.Run(herdSession, "workspace", "get", m.pane().Group)
			return gjson.Get(workspace, "result.workspace.tokens.shepherd").Str
		}
		m.tree().Commit("work", "a.txt", "done\n")
		m.tree().Git("push", "-q", "-u", "origin", "HEAD")
		h.list()
		h.is.Equal(shown(), "in review")
		h.Squash(m.Branch)
		h.Shepherd("watch", "--once")
		h.is.Equal(shown(), "merged")
	})
}

func TestAnAgentThatOnlyTalkedKeepsItsSessionAndAReapedOneOffersTheUndo(t *testing.T) {
	h := newHerd(t)
	talker := filepath.Join(testrepo.TempDir(t), "claude")
	h.is.NoErr(os.Symlink("/bin/sh", talker))
	h.says(0, herdArgs("start chat --", talker, "-c", "true"), "is kept for the grace")
	h.Shepherd("reap")
	h.is.Equal(h.list()[0].State, "grace")

	h.says(0, herdArgs("resume chat --", talker, "-c", "git commit -q --allow-empty -m work"), "Released session")
	h.Shepherd("discard", "chat")
	refusal := h.says(2, herdArgs("resume chat"), "chat is in the trash").Stderr
	h.Shepherd(strings.Fields(strings.Split(refusal, "`")[1])[2:]...)
	h.says(0, herdArgs("resume chat"), "Resumed session")
}
