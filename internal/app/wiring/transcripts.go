package wiring

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// transcripts lets the fleet read Claude Code's transcripts.
type transcripts struct{}

func (transcripts) UsageLimit(ctx context.Context, conversation, worktree string) string {
	found, err := transcript.Default().Find(conversation, worktree)
	if err != nil {
		return ""
	}
	limit, _ := found.UsageLimit(ctx)
	if limit == nil {
		return ""
	}
	return limit.At.Format(time.RFC3339Nano) + " " + limit.Message
}

func (transcripts) ShellCommands(ctx context.Context, conversation, worktree string) []string {
	found, err := transcript.Default().Find(conversation, worktree)
	if err != nil {
		return nil
	}
	var commands []string
	// A transcript that breaks off only hides later commands.
	_, _ = found.Turns(ctx, func(turn recalled.Turn) bool {
		if turn.Role != recalled.RoleToolUse || turn.Tool != "Bash" {
			return true
		}
		var input struct{ Command string }
		if err := json.Unmarshal([]byte(turn.Text), &input); err == nil {
			commands = append(commands, input.Command)
		}
		return true
	})
	return commands
}
