package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// StartRequest describes a new session. Every field may be empty.
type StartRequest struct {
	Name string
	// Base is where its work lands, and From the commit or session that it starts at.
	Base, From string
	// Branch is the branch to work on: a local one, a remote's, or a new one.
	Branch string
	// Review says that Branch is someone else's, whose own lease comes first.
	Review bool
	// PID is the process that holds the lease.
	PID int
}

// Started is a session that Start has just made.
type Started struct {
	sweep.Entry
	manager   *Manager
	newBranch bool
	// upstream is the remote-tracking branch that a new branch is made from, if any.
	upstream string
	// remark is something about the start point that the user may not expect.
	remark string
	stack  Stack
	// provisioned reports that set-up has run, so that there may be something to tear down.
	provisioned bool
	// madeFolders lists the worktree and those of its parents that did not exist, innermost first.
	madeFolders []string
}

// Start makes a session's lease, branch and worktree: all of them, or none. It then
// sets the worktree up. If that fails the session stays, and Provision.Unready says why.
func (m *Manager) Start(ctx context.Context, request StartRequest) (*Started, error) {
	s := &Started{manager: m}
	if err := s.create(ctx, request); err != nil {
		return nil, errors.Join(err, s.Abandon(ctx))
	}
	if s.remark != "" {
		m.Provision.Say("%s", s.remark)
	}
	s.provisioned = true
	if err := m.Provision.SetUp(ctx, s.Entry); err != nil {
		m.Provision.Say("git shepherd: %v", err)
	}
	return s, nil
}

// create makes the lease, the branch and the worktree. After an error, Abandon removes what was made.
func (s *Started) create(ctx context.Context, request StartRequest) error {
	m := s.manager
	holder, err := HolderOf(request.PID)
	if err != nil {
		return err
	}
	// Only the checkout, which is the slow part, happens outside the lock.
	err = m.Sweeper.Exclusively(ctx, func() error {
		lease, err := s.choose(ctx, request, holder)
		if err != nil {
			return err
		}
		return s.reserve(ctx, lease)
	})
	if err != nil {
		return err
	}
	if err := m.Repo.Populate(ctx, s.Worktree, s.Tip); err != nil {
		return err
	}
	if err := m.SetStack(s.Session.ID, s.stack); err != nil {
		return err
	}
	if s.upstream != "" {
		if err := m.Repo.TrackUpstream(ctx, s.Branch, s.upstream); err != nil {
			return err
		}
	}
	return m.Ledger.SetLocal(s.Session.ID, ledger.Local{Worktree: s.Worktree})
}

// reserve writes the lease, and registers an empty worktree. The first write names this
// process, so that a start that is under way can be told from a start that was killed.
func (s *Started) reserve(ctx context.Context, lease ledger.Lease) error {
	m := s.manager
	starter, err := HolderOf(os.Getpid())
	if err != nil {
		return err
	}
	for dir := s.Worktree; !files.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		s.madeFolders = append(s.madeFolders, dir)
	}
	s.Session = &ledger.Session{Lease: lease}
	local := ledger.Local{Worktree: s.Worktree, Starting: starter}
	if err := m.Ledger.SetLocal(lease.ID, local); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Worktree, 0o777); err != nil {
		return fmt.Errorf("cannot make the worktree (%w); make that folder writable, or set %s",
			err, settings.WorktreeRoot.Key)
	}
	session, err := m.Ledger.Begin(ctx, lease, local, s.newBranch && s.upstream == "")
	if err != nil {
		return err
	}
	s.Session = &session
	if s.upstream != "" {
		// Begin would make the branch at the lease's start, where the remote's work began.
		made := git.RefUpdate{Name: git.Heads + s.Branch, New: s.Tip}
		if err := m.Repo.UpdateRefs(context.WithoutCancel(ctx), "start", made); err != nil {
			s.newBranch = false // Abandon must not delete a branch that someone else has just made.
			return err
		}
	}
	return m.Repo.AddWorktree(ctx, s.Worktree, lease.Branch, lease.ID)
}
