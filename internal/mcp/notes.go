package mcp

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// notes collects the hints of one call, which the command line would print on its standard error.
type notes struct {
	mu    sync.Mutex
	lines []string
}

type notesKey struct{}

func withNotes(ctx context.Context) (context.Context, *notes) {
	collected := &notes{}
	return context.WithValue(ctx, notesKey{}, collected), collected
}

// notesOf returns the notes of the call that ctx belongs to.
func notesOf(ctx context.Context) *notes {
	collected, _ := ctx.Value(notesKey{}).(*notes)
	return collected
}

func (n *notes) add(format string, args ...any) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines, fmt.Sprintf(format, args...))
}

func (n *notes) all() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.lines)
}
