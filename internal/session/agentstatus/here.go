package agentstatus

import (
	"os"
	"slices"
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
	agent := Agent{Kind: kind, Conversation: conversation, Worktree: worktree, Session: session}
	agent.Tmux = PaneIn(os.Environ())
	// Claude Code runs a hook through a shell, and names itself in the environment. Codex is the hook's parent.
	pid := os.Getppid()
	if kind == Claude {
		pid, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	}
	if kind == Codex && IsCodexDaemon(proc.Arguments(pid)) {
		// The daemon has the variables of whichever Codex started it.
		agent.Session = ""
		agent.Tmux = TmuxPane{}
	}
	if process, err := proc.Identify(pid); err == nil {
		agent.Process = &process
	}
	return agent
}

// IsCodexDaemon reports that a command line is that of the server which runs the turns of every plain `codex`.
func IsCodexDaemon(arguments []string) bool { return slices.Contains(arguments, "app-server") }

// PaneIn returns the pane that a process's variables name, or the zero value.
func PaneIn(environment []string) TmuxPane {
	variables := map[string]string{}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	// $TMUX is "SOCKET,PID,SESSION". The socket's path may have commas of its own.
	fields := strings.Split(variables["TMUX"], ",")
	pane := variables["TMUX_PANE"]
	if len(fields) < 3 || pane == "" {
		return TmuxPane{}
	}
	pidAt := len(fields) - 2
	return TmuxPane{Socket: strings.Join(fields[:pidAt], ","), ServerPID: fields[pidAt], ID: pane}
}
