// Package wiring opens a repository with every feature's rules attached to its
// sweep, so that the commands, the hooks and the tools all see one plan.
package wiring

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Open finds the repository that contains dir, or the working directory if dir is empty.
func Open(ctx context.Context, dir string) (*session.Manager, error) {
	m, err := session.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	fleet.Attach(m)
	train.Attach(ctx, m)
	return m, nil
}

// Fleet returns the agents of a repository that Open opened.
func Fleet(ctx context.Context, m *session.Manager) (*fleet.Fleet, error) {
	f, err := fleet.New(ctx, m)
	if err != nil {
		return nil, err
	}
	f.Archiving = train.In(m).Archiving
	return f, nil
}

// Everywhere opens each repository that has a pane of ours. One that can't be
// opened is in the error, and does not hide the rest.
func Everywhere(ctx context.Context) ([]*session.Manager, error) {
	managers := []*session.Manager{}
	var errs []error
	for _, dir := range fleet.Repositories() {
		m, err := Open(ctx, dir)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s was left out: %w", dir, err))
			continue
		}
		managers = append(managers, m)
	}
	return managers, errors.Join(errs...)
}
