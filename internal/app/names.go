package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// findSessions returns the sessions with the given IDs, names or branches, or with none, the current session.
func findSessions(ctx context.Context, manager *session.Manager, names ...string) ([]sweep.Entry, error) {
	if err := adoptIfNamed(ctx, manager, names...); err != nil {
		return nil, err
	}
	return manager.Find(ctx, names...)
}

// explain judges the session or branch that name stands for, or is a unique part of.
func explain(ctx context.Context, manager *session.Manager, name string) (sweep.Entry, error) {
	entry, err := manager.Sweeper.Explain(ctx, name)
	if !errors.Is(err, sweep.ErrUnknownName) {
		return entry, err
	}
	// Clean lists other tools' worktrees too, by their folder's name if they have no branch.
	asClean := manager.Sweeper.Policy
	asClean.Clean = true
	folder := strings.TrimSuffix(name, detachedLabel)
	if tree, treeErr := manager.Sweeper.With(asClean).Explain(ctx, folder); treeErr == nil {
		return tree, nil
	}
	fullName, partErr := manager.FullName(ctx, name)
	if partErr != nil || fullName == name {
		return entry, cmp.Or(partErr, err)
	}
	return manager.Sweeper.Explain(ctx, fullName)
}

// adoptIfNamed lets a request name a session that so far exists only in the plan: a worktree
// that shepherd.adopt matches, whose lease the next sweep would write.
func adoptIfNamed(ctx context.Context, manager *session.Manager, names ...string) error {
	if len(manager.Sweeper.Policy.Adopt) == 0 {
		return nil
	}
	if _, err := manager.Find(ctx, names...); err == nil {
		return nil
	}
	return adoptMatching(ctx, manager)
}

// adoptMatching writes the leases that shepherd.adopt calls for.
func adoptMatching(ctx context.Context, manager *session.Manager) error {
	if len(manager.Sweeper.Policy.Adopt) == 0 {
		return nil
	}
	plan, err := manager.Sweeper.Plan(ctx)
	if err != nil {
		return err
	}
	var paths []string
	for _, entry := range plan.Entries {
		if entry.Unleased() {
			paths = append(paths, entry.Worktree)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	_, err = manager.Sweeper.Adopt(ctx, false, paths...)
	return err
}

// oneOrNone turns an optional name into a list of names.
func oneOrNone(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}
