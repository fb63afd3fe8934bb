package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Draft returns what the request chooses for its lease. A base that it names is pinned.
func (r StartRequest) Draft(base git.Base, holder *ledger.Holder) ledger.Draft {
	return ledger.Draft{
		Name:       Slug(cmp.Or(r.Name, r.Branch)),
		Base:       base.Pin(),
		BasePinned: r.Base != "",
		Holder:     holder,
	}
}

// choose decides the new session's ID, name, branch, start and folder. It writes nothing.
func (s *Started) choose(ctx context.Context, request StartRequest, holder *ledger.Holder) (ledger.Lease, error) {
	m := s.manager
	config, refs, base, err := m.Repo.Survey(ctx, request.Base)
	if err != nil {
		return ledger.Lease{}, err
	}
	var start string
	if s.newBranch {
		start, err = s.startPoint(ctx, request.From, base)
		s.Tip = start
	} else {
		s.Branch = request.Branch
		s.Tip = refs.Get(git.Heads + request.Branch).ID
		start, err = m.takeBranch(ctx, request.Branch, s.Tip, base)
	}
	if err != nil {
		return ledger.Lease{}, err
	}
	lease, err := s.chooseID(ctx, request.Draft(base, holder), config, refs)
	lease.Start = start
	return lease, err
}

// chooseID returns a lease with an ID whose folder and branch are both free.
func (s *Started) chooseID(ctx context.Context, draft ledger.Draft, config *git.Config, refs git.Refs) (
	ledger.Lease, error,
) {
	prefix, err := settings.Prefix.Read(config)
	if err != nil {
		return ledger.Lease{}, err
	}
	if blocking := branchInTheWay(refs, prefix); blocking != "" && s.newBranch {
		return ledger.Lease{}, fmt.Errorf(
			"the branch %s is in the way of names that start with %s; rename it, or set %s",
			blocking, prefix, settings.Prefix.Key)
	}
	drafts, err := s.manager.Ledger.Drafts(ctx, prefix)
	if err != nil {
		return ledger.Lease{}, err
	}
	root := s.manager.worktreeRoot(config)
	draft.Accept = func(id, name string) bool {
		_, folderErr := os.Lstat(filepath.Join(root, folderName(id, name)))
		branchTaken := refs.Get(git.Heads+prefix+folderName(id, name)).ID != "" || refs.Get(git.Heads+id).ID != ""
		return folderErr != nil && !branchTaken
	}
	lease := drafts.New(draft)
	if s.newBranch {
		s.Branch = prefix + folderName(lease.ID, lease.Name)
	}
	lease.Branch = s.Branch
	s.Worktree = filepath.Join(root, folderName(lease.ID, lease.Name))
	return lease, nil
}

func folderName(id, name string) string { return strings.TrimSuffix(id+"-"+name, "-") }

// branchInTheWay returns a branch, such as "shepherd", beside which git cannot have one that starts with prefix.
func branchInTheWay(refs git.Refs, prefix string) string {
	for dir := path.Dir(prefix + "x"); dir != "."; dir = path.Dir(dir) {
		if refs.Get(git.Heads+dir).ID != "" {
			return dir
		}
	}
	return ""
}

// startPoint returns the commit that from names. If from is a session, the new one is stacked on it.
func (s *Started) startPoint(ctx context.Context, from string, base git.Base) (string, error) {
	m := s.manager
	if from == "" {
		return base.ID, nil
	}
	found, err := m.Find(ctx, from)
	if err == nil && found[0].Tip != "" {
		parent := found[0]
		s.stack = Stack{Parent: parent.Session.ID, Opened: parent.Session.Opened, Fork: parent.Tip}
		return parent.Tip, nil
	}
	if err != nil && !errors.Is(err, ledger.ErrNoSession) {
		return "", err
	}
	for _, revision := range []string{git.Heads + from, from} { // a branch before a tag of the same name
		if id, err := m.Repo.Resolve(ctx, revision); id != "" || err != nil {
			return id, err
		}
	}
	return "", display.Errorf("%s %q is no session, branch or commit here; see `git shepherd list`",
		display.Option("from"), from)
}

// takeBranch checks that an existing branch is free, and returns where it left the base.
func (m *Manager) takeBranch(ctx context.Context, branch, tip string, base git.Base) (string, error) {
	if tip == "" {
		return "", display.Errorf("there is no local branch %q; make it with `git branch`, or leave out %s",
			branch, display.Option("branch"))
	}
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign && entry.Branch == branch {
			return "", fmt.Errorf("%s is the branch of session %s; use `git shepherd resume %[2]s`",
				branch, entry.Name())
		}
	}
	dir, err := m.Repo.CheckedOutIn(ctx, branch)
	if err != nil {
		return "", err
	}
	if dir != "" {
		return "", fmt.Errorf("%s is checked out in %s; switch that to another branch, or adopt it", branch, dir)
	}
	return m.Repo.MergeBase(ctx, base.ID, tip)
}
