package sweep

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Entries lists the sessions and branches without judging them: only Session,
// Branch, Tip and Worktree are set. It is what Find needs, and it is quick.
func (s *Sweeper) Entries(ctx context.Context) ([]Entry, error) {
	f, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return entriesOf(f.subjects), nil
}

// snapshot reads the repository's state, and sorts it into subjects: first the
// sessions, and then the branches that no session of this clone has.
func (s *Sweeper) snapshot(ctx context.Context) (*facts, error) {
	ctx = s.repo.FreezeRefs(ctx)
	f := &facts{}
	var group errgroup.Group
	group.Go(func() (err error) {
		f.refs, err = s.repo.Refs(ctx, git.Heads, git.Remotes, git.Carriers)
		return err
	})
	group.Go(func() (err error) {
		f.config, err = s.repo.Config(ctx)
		return err
	})
	group.Go(func() (err error) {
		f.worktrees, err = s.repo.Worktrees(ctx)
		return err
	})
	group.Go(func() (err error) {
		f.sessions, err = s.Ledger.Sessions(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	leased := map[string]bool{}
	for i := range f.sessions {
		sub := s.sessionSubject(f, &f.sessions[i])
		f.subjects = append(f.subjects, sub)
		if !sub.foreign() {
			leased[sub.Branch] = true
		}
	}
	for _, ref := range f.refs.Under(git.Heads) {
		if branch := git.ShortName(ref.Name); !leased[branch] {
			f.subjects = append(f.subjects, &subject{Entry: Entry{Branch: branch, Tip: ref.ID}})
		}
	}
	return f, nil
}

func (s *Sweeper) sessionSubject(f *facts, session *ledger.Session) *subject {
	sub := &subject{Entry: Entry{Session: session, Branch: session.Branch, Active: session.Renewed}}
	if session.Foreign {
		sub.Released = session.Released != nil
		return sub
	}
	local, err := s.Ledger.Local(session.ID)
	if err != nil {
		sub.found = append(sub.found, Hold{
			Code:   CodeUnreadable,
			Detail: err.Error(),
			Remedy: "upgrade git-shepherd, or mend or remove that file",
		})
	}
	sub.local = local
	sub.tree = leasedWorktree(f.worktrees, session, local)
	if sub.tree != nil {
		sub.Worktree = sub.tree.Path
	}
	if sub.linked() && sub.tree.Branch != "" {
		sub.Branch = sub.tree.Branch
	}
	if session.Err != nil && sub.Branch == "" {
		sub.Branch = f.usualBranchOf(session.ID)
	}
	sub.Tip = f.refs.Get(git.Heads + sub.Branch).ID
	return sub
}

// usualBranchOf finds a session's branch by its name alone, for a lease that cannot be read.
func (f *facts) usualBranchOf(id string) string {
	usual := git.Heads + git.SessionPrefix(f.config) + id
	branch := ""
	for _, ref := range f.refs.Under(usual) {
		if ref.Name == usual || strings.HasPrefix(ref.Name, usual+"-") {
			branch = git.ShortName(ref.Name)
		}
	}
	return branch
}

// leasedWorktree finds a session's worktree by the mark in its git folder, which
// follows a move, and which a later worktree at the same path does not have.
func leasedWorktree(worktrees []git.Worktree, session *ledger.Session, local ledger.Local) *git.Worktree {
	for i := range worktrees {
		if worktrees[i].Session == session.ID {
			return &worktrees[i]
		}
	}
	for i := range worktrees {
		tree := &worktrees[i]
		if tree.Path != local.Worktree {
			continue
		}
		notMarkedYet := local.Starting != nil && tree.Session == "" && tree.Branch == session.Branch
		//safety:true only a leased worktree goes
		if tree.Main || notMarkedYet {
			return tree
		}
	}
	return nil
}
