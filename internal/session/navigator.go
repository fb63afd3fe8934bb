package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Navigator finds places to work in, and takes the user there.
type Navigator struct{ manager *Manager }

// Navigator returns the Navigator that sees all that the manager does.
func (m *Manager) Navigator() Navigator { return Navigator{manager: m} }

// QuickNavigator returns a Navigator that has started only three gits: it reads the leases, and takes
// the rest from git's files. It reads no setting, and its entries have no tips. It reports false
// if that is not enough for this repository, and Open then finds the answer or names the fault.
func QuickNavigator(ctx context.Context, dir string) (Navigator, bool) {
	repo, err := git.Locate(ctx, dir)
	if err != nil {
		return Navigator{}, false
	}
	worktrees, readable := repo.WorktreesOnDisk()
	book, err := ledger.Open(ctx, repo.CommonDir)
	if !readable || err != nil {
		return Navigator{}, false
	}
	sessions, err := book.Sessions(ctx)
	if err != nil {
		return Navigator{}, false
	}
	found := &listing{worktrees: worktrees}
	for i := range sessions {
		entry, plain := plainEntry(&sessions[i], worktrees)
		if !plain {
			return Navigator{}, false
		}
		found.entries = append(found.entries, entry)
	}
	return Navigator{manager: &Manager{
		Repo:      repo,
		Ledger:    book,
		Provision: provision.New(repo, book),
		Dir:       files.RealPath(dir),
		onDisk:    found,
	}}, true
}

// plainEntry describes a session that is another clone's, or has a worktree with its mark.
// Where any other session works is for the sweep to say.
func plainEntry(s *ledger.Session, worktrees []git.Worktree) (entry sweep.Entry, plain bool) {
	entry = sweep.Entry{Session: s, Branch: s.Branch, Active: s.Renewed}
	if s.Foreign {
		return entry, true
	}
	i := slices.IndexFunc(worktrees, func(tree git.Worktree) bool { return tree.Session == s.ID })
	if i < 0 || s.Err != nil {
		return entry, false
	}
	entry.Worktree = worktrees[i].Path
	entry.Branch = cmp.Or(worktrees[i].Branch, s.Branch)
	return entry, true
}

// Place is [Manager.Place].
func (n Navigator) Place(ctx context.Context, names ...string) (sweep.Entry, error) {
	return n.manager.Place(ctx, names...)
}

// MayBeAdopted reports that a place is a linked worktree with no lease, which shepherd.adopt may match.
func (n Navigator) MayBeAdopted(place sweep.Entry) bool {
	return place.Session == nil && place.Worktree != n.manager.Repo.Root
}

// Port returns a session's port, or 0 if it has never needed one.
func (n Navigator) Port(id string) int { return n.manager.Provision.Port(id) }

// Enter gives a session its port, and is then [Manager.Leave]. The arrival is of use even with an error.
func (n Navigator) Enter(place sweep.Entry) (arrival string, err error) {
	var portErr error
	if place.Session != nil {
		_, portErr = n.manager.Provision.Env(place)
	}
	arrival, err = n.manager.Leave(place.Worktree)
	return arrival, errors.Join(portErr, err)
}

// listing is what QuickNavigator has read.
type listing struct {
	entries   []sweep.Entry
	worktrees []git.Worktree
}

func (m *Manager) entries(ctx context.Context) ([]sweep.Entry, error) {
	if m.onDisk != nil {
		return slices.Clone(m.onDisk.entries), nil
	}
	return m.Sweeper.Entries(ctx)
}

func (m *Manager) worktrees(ctx context.Context) ([]git.Worktree, error) {
	if m.onDisk != nil {
		return m.onDisk.worktrees, nil
	}
	return m.Repo.Worktrees(ctx)
}
