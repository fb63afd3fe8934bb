package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// StartRequest describes a new session. Every field may be empty.
type StartRequest struct {
	Name string
	// Base is where its work lands, and From the commit or session that it starts at.
	Base, From string
	// Branch is an existing branch to take, in place of a new one.
	Branch string
	// PID is the process that holds the lease.
	PID int
}

// Started is a session that Start has just made.
type Started struct {
	sweep.Entry
	manager   *Manager
	newBranch bool
	stack     Stack
	// provisioned reports that set-up has run, so that there may be something to tear down.
	provisioned bool
	// madeFolders lists the worktree and those of its parents that did not exist, innermost first.
	madeFolders []string
}

// Start makes a session's lease, branch and worktree: all of them, or none. It then
// sets the worktree up. If that fails the session stays, and Provision.Unready says why.
func (m *Manager) Start(ctx context.Context, request StartRequest) (*Started, error) {
	if request.Branch != "" && request.From != "" {
		return nil, errors.New("--branch takes a branch where it is, so it cannot have --from; pass one of them")
	}
	holder, err := HolderOf(request.PID)
	if err != nil {
		return nil, err
	}
	starter, err := HolderOf(os.Getpid())
	if err != nil {
		return nil, err
	}
	s := &Started{manager: m, newBranch: request.Branch == ""}
	// Only the checkout, which is the slow part, happens outside the lock.
	err = m.Sweeper.Exclusively(ctx, func() error {
		lease, err := s.choose(ctx, request)
		if lease.Holder = holder; err != nil {
			return err
		}
		return s.reserve(ctx, lease, starter)
	})
	if err == nil {
		err = m.Repo.Populate(ctx, s.Worktree, s.Tip)
	}
	if err == nil {
		err = errors.Join(m.SetStack(s.Session.ID, s.stack), m.Ledger.SetLocal(s.Session.ID, ledger.Local{Worktree: s.Worktree}))
	}
	if err != nil {
		return nil, errors.Join(err, s.Abandon(ctx))
	}
	s.provisioned = true
	if err := m.Provision.SetUp(ctx, s.Entry); err != nil {
		m.Provision.Say("git shepherd: %v", err)
	}
	return s, nil
}

// choose settles the new session's ID, name, branch, start and folder. It writes nothing.
func (s *Started) choose(ctx context.Context, request StartRequest) (ledger.Lease, error) {
	m := s.manager
	config, refs, base, err := m.Repo.Survey(ctx, request.Base)
	if err != nil {
		return ledger.Lease{}, err
	}
	sessions, err := m.Ledger.Sessions(ctx)
	if err != nil {
		return ledger.Lease{}, err
	}
	lease := ledger.Lease{Name: ledger.FreeName(sessions, Slug(cmp.Or(request.Name, request.Branch))), Base: base.Pin(), BasePinned: request.Base != ""}
	if s.newBranch {
		lease.Start, err = s.startPoint(ctx, request.From, base)
		s.Tip = lease.Start
	} else {
		lease.Branch, s.Tip = request.Branch, refs.Get(git.Heads+request.Branch).ID
		lease.Start, err = m.takeBranch(ctx, request.Branch, s.Tip, base)
	}
	if err != nil {
		return lease, err
	}
	prefix := git.SessionPrefix(config)
	if !git.ValidBranchName(prefix + "aa00") {
		return lease, fmt.Errorf("shepherd.prefix %q cannot start a branch's name; change it with `git config`", prefix)
	}
	for dir := path.Dir(prefix + "x"); dir != "." && s.newBranch; dir = path.Dir(dir) {
		if refs.Get(git.Heads+dir).ID != "" {
			return lease, fmt.Errorf("the branch %s is in the way of names that start with %s; rename it, or set shepherd.prefix", dir, prefix)
		}
	}
	ids, err := m.Ledger.IDs(ctx, prefix)
	if err != nil {
		return lease, err
	}
	root := m.worktreeRoot(config)
	for {
		lease.ID = ids.Next("")
		leaf := strings.TrimSuffix(lease.ID+"-"+lease.Name, "-")
		if s.Worktree = filepath.Join(root, leaf); s.newBranch {
			lease.Branch = prefix + leaf
		}
		_, err := os.Lstat(s.Worktree)
		if err != nil && refs.Get(git.Heads+prefix+leaf).ID == "" && refs.Get(git.Heads+lease.ID).ID == "" {
			s.Branch = lease.Branch
			return lease, nil
		}
	}
}

func (s *Started) startPoint(ctx context.Context, from string, base git.Base) (string, error) {
	m := s.manager
	if from == "" {
		return base.ID, nil
	}
	found, err := m.Find(ctx, from)
	if err == nil && found[0].Tip != "" {
		s.stack = Stack{Parent: found[0].Session.ID, Opened: found[0].Session.Opened, Fork: found[0].Tip}
		return found[0].Tip, nil
	}
	if err != nil && !errors.Is(err, ledger.ErrNoSession) {
		return "", err
	}
	for _, revision := range []string{git.Heads + from, from} { // a branch before a tag of the same name
		if id, err := m.Repo.Resolve(ctx, revision); id != "" || err != nil {
			return id, err
		}
	}
	return "", fmt.Errorf("--from %q is no session, branch or commit here; see `git shepherd list`", from)
}

// takeBranch checks that an existing branch is free, and returns where it left the base.
func (m *Manager) takeBranch(ctx context.Context, branch, tip string, base git.Base) (string, error) {
	if tip == "" {
		return "", fmt.Errorf("there is no local branch %q; make it with `git branch`, or leave out --branch", branch)
	}
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(entries, func(e sweep.Entry) bool { return e.Session != nil && !e.Session.Foreign && e.Branch == branch }); i >= 0 {
		return "", fmt.Errorf("%s is the branch of session %s; use `git shepherd resume %[2]s`", branch, entries[i].Name())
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

func (m *Manager) worktreeRoot(config *git.Config) string {
	root := config.Get("shepherd.worktreeRoot")
	if home, err := os.UserHomeDir(); err == nil && (root == "~" || strings.HasPrefix(root, "~/")) {
		root = home + root[1:]
	}
	switch {
	case root == "" && m.Repo.Root == m.Repo.CommonDir:
		root = strings.TrimSuffix(m.Repo.Root, ".git") + ".worktrees"
	case root == "":
		root = m.Repo.Root + ".worktrees"
	case !filepath.IsAbs(root):
		root = filepath.Join(m.Repo.Root, root)
	}
	return files.RealPath(root)
}

func (s *Started) reserve(ctx context.Context, lease ledger.Lease, starter *ledger.Holder) error {
	m := s.manager
	for dir := s.Worktree; !files.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		s.madeFolders = append(s.madeFolders, dir)
	}
	s.Session = &ledger.Session{Lease: lease}
	if err := m.Ledger.SetLocal(lease.ID, ledger.Local{Worktree: s.Worktree, Starting: starter}); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Worktree, 0o777); err != nil {
		return fmt.Errorf("cannot make the worktree (%w); make that folder writable, or set shepherd.worktreeRoot", err)
	}
	// An interrupt between git's write and its answer would hide a lease from Abandon.
	session, err := m.Ledger.Create(context.WithoutCancel(ctx), lease, s.newBranch)
	if err != nil {
		return err
	}
	s.Session = &session
	return m.Repo.AddWorktree(ctx, s.Worktree, lease.Branch, lease.ID)
}
