// Package wiring opens a repository with every feature's rules attached to its
// sweep, so that the commands, the hooks and the tools all see one plan.
package wiring

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Open finds the repository that contains dir, or the working directory if dir is empty.
func Open(ctx context.Context, dir string) (*session.Manager, error) {
	return session.Open(ctx, dir)
}
