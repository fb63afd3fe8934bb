package app

import (
	"context"
	"io"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// ClaudeHook handles one event of Claude Code's hooks. It returns nil if there is nothing
// to tell the agent, as outside a session or a repository.
func ClaudeHook(ctx context.Context, input io.Reader) (*report.ClaudeHook, error) {
	event, err := recall.ReadEvent(input)
	if err != nil || !files.Exists(event.Dir) {
		return nil, err
	}
	manager, err := Caller{Dir: event.Dir}.open(ctx)
	if IsNotRepository(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	briefing, err := recall.Handle(ctx, manager, event)
	if err != nil || briefing == "" {
		return nil, err
	}
	return &report.ClaudeHook{Output: report.ClaudeContext{Event: event.Name, Text: briefing}}, nil
}
