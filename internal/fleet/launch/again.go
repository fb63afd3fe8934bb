package launch

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Again returns the request that starts a session's task afresh in a repository, or with here in its main checkout.
func Again(ctx context.Context, s *fleet.Session, target *fleet.Fleet, here bool) (Request, error) {
	if err := s.NeedAgent(); err != nil {
		return Request{}, err
	}
	if s.IsCaller() {
		return Request{}, s.ErrClosesCaller()
	}
	old := s.Session
	request := Request{
		StartRequest: session.StartRequest{Name: old.Name},
		Task:         s.Agent.Task,
		Here:         here,
		Flags:        ledger.Flags{AutoMerge: old.Flags.AutoMerge},
		DerivedName:  old.Flags.NamedAfter != "",
	}
	request.Images = s.Images()
	if old.Flags.Plan.Phase != "" {
		// A relaunch is a person's act, so its plan never goes ahead by itself.
		request.Flags.Plan.Phase = ledger.Planning
	}
	if old.BasePinned {
		request.Base = git.ShortName(old.Base)
	}
	if here || target.Repo.CommonDir != s.Fleet.Repo.CommonDir {
		return request, nil
	}
	err := request.startLike(ctx, s)
	return request, err
}

// startLike has the request start as a session did: on the branch that it took, on its parent, or at its commit.
func (r *Request) startLike(ctx context.Context, s *fleet.Session) error {
	if branch := s.Agent.Branch; branch != "" {
		tip, err := s.Fleet.Repo.Resolve(ctx, git.Heads+branch)
		if err != nil {
			return err
		}
		if tip != "" {
			r.Branch = branch
			r.Flags.Pull = s.Flags().Pull
			r.Flags.Ready = r.Flags.AutoMerge && r.Flags.Pull.State == ledger.PullOpen
			return nil
		}
	}
	stack, err := s.Fleet.StackOf(s.ID())
	if err != nil {
		return err
	}
	if stack.Parent != "" {
		return r.stackLike(ctx, s, stack)
	}
	// The two differ once update has moved the session to the base.
	if s.Session.Start == s.Agent.From {
		r.From = s.Agent.From
	}
	return nil
}

// stackLike has the request start on a session's parent or, if that has gone, where the session forked from it.
func (r *Request) stackLike(ctx context.Context, s *fleet.Session, stack session.Stack) error {
	name := s.Session.Clone + "/" + stack.Parent
	found, err := s.Fleet.Find(ctx, name)
	switch {
	case err == nil && found[0].Session.Opened == stack.Opened && found[0].Tip != "":
		r.From = name
	case err == nil || errors.Is(err, ledger.ErrNoSession):
		r.From = stack.Fork
		r.Stack = stack
	default:
		return err
	}
	return nil
}
