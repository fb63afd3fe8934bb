package report

// AgentHook is what an agent's hook answers. At most one field is set.
type AgentHook struct {
	// Worktree is the path of the worktree that the agent asked for.
	Worktree string
	Briefing *ClaudeHook
}

// ClaudeHook is a hook's answer, in the form that Claude Code reads.
type ClaudeHook struct {
	Output ClaudeContext `json:"hookSpecificOutput"`
}

// ClaudeContext is text that Claude Code adds to the agent's context.
type ClaudeContext struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}
