// Package wiring joins the features, which know nothing of each other. It gives each the
// others' parts that it asks for, and opens a repository with every feature's rules in its sweep.
package wiring

import (
	"context"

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
	fleet.AddSweepRule(m, transcripts{})
	train.Attach(ctx, m)
	return m, nil
}

// Fleet returns the agents of a repository that Open opened.
func Fleet(ctx context.Context, m *session.Manager) (*fleet.Fleet, error) {
	f, err := fleet.New(ctx, m)
	if err != nil {
		return nil, err
	}
	f.Transcripts = transcripts{}
	f.Archiving = train.In(m).Archiving
	return f, nil
}
