package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// claudeHook runs the plugin's hook as the Claude Code with that pid would, in a terminal.
// Detail is one more field of the event.
func (m member) claudeHook(pid int, event, conversation, detail string) {
	m.h.t.Helper()
	hook := m.tree().With("CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_PID="+strconv.Itoa(pid)).
		Command("git-shepherd", "claude-hook")
	const input = `{"hook_event_name":%q,"session_id":%q,"cwd":%q,"transcript_path":%q,%s}`
	transcript := m.transcript(conversation)
	hook.Stdin = strings.NewReader(fmt.Sprintf(input, event, conversation, m.Worktree, transcript, detail))
	run := testrepo.Run(m.h.t, hook)
	m.h.is.Equal(run.Stderr, "")
	m.h.is.Equal(run.Code, 0)
}

// transcript makes Claude Code's file for a conversation, and returns its path.
func (m member) transcript(conversation string) string {
	slug := strings.Map(dashUnlessAlphanumeric, m.Worktree)
	return m.h.file(".claude/projects/"+slug+"/"+conversation+".jsonl", "")
}

func TestAnAgentWithCommitsIsResumedThoughItsEndHookRanAtTheCrash(t *testing.T) {
	h := newTmuxHerd(t)
	m := h.start("worker", "go")
	m.tree().Git("commit", "--allow-empty", "-m", "work")

	m.claudeHook(m.record().Pane.Agent.PID, "SessionEnd", m.Agent.Conversation, `"reason":"other"`)
	h.crash(m)

	m.awaitStatus("interrupted")
	h.says(0, herdArgs("resume --all"), "worker: resumed")
}

func TestResumeFollowsAClearOfThePanesOwnAgent(t *testing.T) {
	const cleared = "11111111-1111-4111-8111-111111111111"
	const strangers = "22222222-2222-4222-8222-222222222222"
	h := newTmuxHerd(t)
	m := h.start("worker", "go")

	m.claudeHook(m.record().Pane.Agent.PID, "SessionStart", cleared, `"source":"clear"`)
	m.claudeHook(os.Getpid(), "SessionStart", strangers, `"source":"clear"`)
	h.says(0, herdArgs("resume worker --force"), "Resumed session")

	args, _ := m.lastStart()
	h.is.True(strings.Contains(args, "--resume "+cleared))
}

func TestAttachFindsACodexWhoseDaemonBeganInAnotherPane(t *testing.T) {
	h := newTmuxHerd(t)
	session := testrepo.JSON[report.Session](h.Repo, "start", "own")
	const conversation = "11111111-1111-4111-8111-111111111111"
	event := fmt.Sprintf(`{"hook_event_name":"Stop","session_id":%q,"cwd":%q}`, conversation, session.Worktree)
	// This script stands for both Codex and its daemon, which alone runs hooks.
	codex := filepath.Join(testrepo.TempDir(t), "codex")
	testrepo.WriteScript(t, codex,
		`[ -z "$1" ] || git-shepherd codex-hook <`+h.file("event", event)+"\necho ready\nread line\n")
	first := h.tmux.Run("new-session", "-d", "-P", "-F", "#{pane_id}", "-c", session.Worktree, codex, "app-server")
	own := h.tmux.Run("new-window", "-d", "-P", "-F", "#{pane_id}", "-c", session.Worktree, codex, "")
	for _, id := range []string{first, own} {
		testrepo.Eventually(t, id+" is ready", func() bool {
			return strings.Contains(h.tmux.Run("capture-pane", "-p", "-t", id), "ready")
		})
	}

	h.says(0, herdArgs("attach own"), "attach -t "+own)
}
