package agentstatus

import (
	"os"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// The kinds of agent whose hooks can report.
const (
	Claude = "claude"
	Codex  = "codex"
)

// Caller describes the agent whose hook this process is.
func Caller(kind, conversation, worktree, session string) Agent {
	agent := Agent{Kind: kind, Conversation: conversation, Worktree: worktree, Session: session, Tmux: currentPane()}
	// Claude Code runs a hook through a shell, and names itself in the environment. Codex is the hook's parent.
	pid := os.Getppid()
	if kind == Claude {
		pid, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	}
	if process, err := proc.Identify(pid); err == nil {
		agent.Process = &process
	}
	return agent
}

// currentPane reads $TMUX, which is "SOCKET,PID,SESSION". The socket's path may have commas of its own.
func currentPane() TmuxPane {
	fields := strings.Split(os.Getenv("TMUX"), ",")
	pane := os.Getenv("TMUX_PANE")
	if len(fields) < 3 || pane == "" {
		return TmuxPane{}
	}
	pidAt := len(fields) - 2
	return TmuxPane{Socket: strings.Join(fields[:pidAt], ","), ServerPID: fields[pidAt], ID: pane}
}
