// Package events tells of the ledger's changes as they come, whichever process makes them.
package events

import (
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Feed hands out each of a ledger's events once.
type Feed struct {
	repo   *git.Repo
	ledger *ledger.Ledger
	refs   git.Refs
	// seen holds only what the ledger still has, so it cannot outgrow that.
	seen map[ledger.Event]bool
}

// NewFeed returns a feed that begins with the oldest event.
func NewFeed(m *session.Manager) *Feed { return &Feed{repo: m.Repo, ledger: m.Ledger} }

// Next returns the events that it has not returned yet. It reads no record unless a ref has moved.
func (f *Feed) Next(ctx context.Context) ([]ledger.Event, error) {
	refs, err := f.repo.Refs(ctx, "refs/shepherd/", "refs/notes/shepherd/", git.Heads)
	if err != nil || slices.Equal(refs, f.refs) {
		return nil, err
	}
	all, err := f.ledger.Events(ctx)
	if err != nil {
		return nil, err
	}
	seen := make(map[ledger.Event]bool, len(all))
	for _, event := range all {
		seen[event] = true
	}
	fresh := slices.DeleteFunc(all, func(event ledger.Event) bool { return f.seen[event] })
	f.refs = refs
	f.seen = seen
	return fresh, nil
}

// Follow passes each batch of events to tell, until that fails or ctx ends.
func (f *Feed) Follow(ctx context.Context, tell func([]ledger.Event) error) error {
	ticker := time.NewTicker(500 * time.Millisecond)
	defer ticker.Stop()
	for {
		fresh, err := f.Next(ctx)
		if len(fresh) > 0 {
			err = tell(fresh)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}
