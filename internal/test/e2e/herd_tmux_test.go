package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func newTmuxHerd(t *testing.T) *herd {
	t.Parallel()
	return herdIn(t, pane.Tmux, herdrtest.Options{})
}

// withOnly returns the herd with a PATH that has just these programs, and the fake Claude Code.
func (h *herd) withOnly(programs ...string) *herd {
	bin := testrepo.TempDir(h.t)
	for _, name := range programs {
		path, err := exec.LookPath(name)
		h.is.NoErr(err)
		h.is.NoErr(os.Symlink(path, filepath.Join(bin, name)))
	}
	limited := *h
	limited.Repo = h.With("PATH=" + bin)
	return &limited
}

func TestTmuxTellsStatusesAndTypesOnlyIntoAFreeBox(t *testing.T) {
	h := newTmuxHerd(t)
	all := h.startAll([]string{"free", "go"}, []string{"busy", "[work]"}, []string{"asking", "[ask]"},
		[]string{"typing", "go"}, []string{"quit", "go"}, []string{"closed", "go"})
	all[3].types("half", "half")
	all[4].exits()
	h.is.NoErr(h.server.Close(t.Context(), all[5].pane()))
	statuses := map[string]string{}
	for _, s := range h.list() {
		statuses[s.Name] = s.Agent.Status
	}
	h.is.Equal(statuses, map[string]string{
		"free": "idle", "busy": "working", "asking": "blocked", "typing": "idle", "quit": "exited", "closed": "gone",
	})

	const text = "touch made #(touch made);\nsecond line;"
	h.says(1, herdArgs("broadcast", text), "Sent 2 of 6.",
		"asking: not delivered: it is blocked at a prompt", "typing: not delivered: it holds unsent text",
		"quit: not delivered: its agent has exited", "closed: not delivered: its pane is gone")
	h.is.Equal(all[0].got("message"), []string{"go", text})
	h.is.Equal(all[4].tree().Git("status", "--porcelain"), "")

	h.says(0, herdArgs("attach asking"), "tmux -S "+h.tmux.Socket+" attach -t "+all[2].pane().ID)
	h.is.Equal(h.tmux.Run("display-message", "-p", "-t", "shepherd:", "#{window_name}"), "asking")
	h.Shepherd("rename", "asking", "waiting")
	h.is.Equal(h.tmux.Run("display-message", "-p", "-t", "shepherd:", "#{window_name}"), "waiting")
}

func TestDownAndUpInTmuxLeaveTheUsersWindows(t *testing.T) {
	h := newTmuxHerd(t)
	m := h.start("keeper", "remember")
	h.tmux.Run("new-window", "-d", "-t", "shepherd:", "-n", "mine", "-c", h.Dir)

	h.prints(0, "down", "keeper: stopped")
	h.is.Equal(h.tmux.Run("list-windows", "-a", "-F", "#{window_name}"), "mine")
	h.prints(0, "down --abandon", "no agent is running: nothing to stop")
	h.says(0, herdArgs("up"), "keeper: resumed")
	h.says(0, herdArgs("read keeper"), "remember")

	// A new server gives the same ID to a pane of the user's, which runs an agent too.
	id := m.pane().ID
	h.crash(m)
	h.tmux.Run("new-session", "-d", "-s", "shepherd")
	for len(h.panes()) < 3 {
		h.tmux.Run("new-window", "-d", "-t", "shepherd:", "claude")
	}
	h.is.Equal(h.panes()[2].ID, id)
	h.says(1, herdArgs("reply keeper hello"), "its pane is gone")
	h.says(0, herdArgs("archive keeper"), "Archived 1")
	h.is.Equal(len(h.panes()), 3)
}

func TestNewPanesGoWhereTheUserIsOrElseToWhatIsInstalled(t *testing.T) {
	h := newTmuxHerd(t)
	h.Git("config", "--unset", "shepherd.panes")
	start := herdArgs("start --agent claude --prompt go")
	h.says(2, start, "herdr's session default is not running")
	h.withOnly("git").
		says(2, start, "https://herdr.dev", "apt install tmux", "`git shepherd start -- claude` needs neither")
	h.nothingIsLeft()

	h.withOnly("git", "tmux").says(0, start, "Started session")
	inside := *h
	inside.Repo = h.With("TMUX=" + h.tmux.Socket + ",1,0")
	inside.says(0, start, "Started session")
	h.is.Equal(len(h.panes()), 2)

	h.Git("config", "shepherd.panes", "screen")
	h.says(2, start, "shepherd.panes")
}

func TestAnAgentInTheUsersOwnTmuxIsAttachedToAndResumed(t *testing.T) {
	h := newTmuxHerd(t)
	session := testrepo.JSON[report.Session](h.Repo, "start", "own")
	const conversation = "11111111-2222-3333-4444-555555555555"
	// This script stands for Claude Code, which runs its hooks as children.
	event := `{"hook_event_name":"Stop","session_id":"` + conversation + `","cwd":"` + session.Worktree + `"}`
	script := "CLAUDE_PID=$$ git-shepherd claude-hook <" + h.file("event", event) + "\necho heard\nread line\n"
	agent := filepath.Join(testrepo.TempDir(t), "claude")
	testrepo.WriteScript(t, agent, script)
	h.tmux.Run("new-session", "-d", "-s", "work", "-n", "editor")
	id := h.tmux.Run("new-window", "-d", "-P", "-F", "#{pane_id}", "-n", "agent", "-c", session.Worktree, agent)
	m := member{AgentSession: report.AgentSession{Session: session}, h: h}
	testrepo.Eventually(t, "the hook has run", func() bool {
		return strings.Contains(h.tmux.Run("capture-pane", "-p", "-t", id), "heard")
	})
	m.awaitStatus("done")

	h.says(0, herdArgs("attach own"), "attach -t "+id)
	h.is.Equal(h.tmux.Run("display-message", "-p", "-t", "work:", "#{window_name}"), "agent")
	m.awaitStatus("idle")
	h.says(1, herdArgs("reply own hello"), "has no pane")

	h.tmux.Run("kill-server")
	m.awaitStatus("interrupted")
	h.says(1, herdArgs("resume --all"), "No conversation found")
	slug := strings.Map(dashUnlessAlphanumeric, session.Worktree)
	h.file(".claude/projects/"+slug+"/"+conversation+".jsonl", "")
	h.says(0, herdArgs("resume --all"), "own: resumed")
	h.says(0, herdArgs("reply own hello"), "own: sent")
}

func dashUnlessAlphanumeric(r rune) rune {
	if strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", r) {
		return r
	}
	return '-'
}

func TestAServerThatAnAgentStartsKeepsNothingOfThatAgent(t *testing.T) {
	h := newTmuxHerd(t)
	agents := []string{"GIT_EDITOR=true", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_MESSAGING_TOKEN=x"}
	const users = "CLAUDE_CODE_USE_BEDROCK=1"
	h.With(agents...).With(users).Shepherd("start", "--agent", "claude", "--prompt", "go")

	inherited := strings.Split(h.tmux.Run("show-environment", "-g"), "\n")
	h.is.True(slices.Contains(inherited, users))
	for _, variable := range agents {
		h.is.True(!slices.Contains(inherited, variable))
	}
}
