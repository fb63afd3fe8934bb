package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Again returns the request that starts a session's task afresh in a repository, or
// with here in its main checkout.
// A relaunch is a person's act, so its plan is never released by itself.
func (s *Seat) Again(ctx context.Context, target *Fleet, here bool) (StartRequest, error) {
	if err := s.needAgent(); err != nil {
		return StartRequest{}, err
	}
	if s.IsCaller() {
		return StartRequest{}, fmt.Errorf("this would close the pane that it runs in; run it from outside session %s", s.ID())
	}
	old := s.Session
	request := StartRequest{
		StartRequest: session.StartRequest{Name: old.Name}, Task: s.Agent.Task, Here: here,
		Flags: ledger.Flags{AutoMerge: old.Flags.AutoMerge}, Derived: old.Flags.NamedAfter != "",
	}
	request.Images = s.keptImages()
	if old.Flags.Plan.Phase != "" {
		request.Flags.Plan.Phase = ledger.Planning
	}
	if old.BasePinned {
		request.Base = git.ShortName(old.Base)
	}
	if here || target.Repo.CommonDir != s.fleet.Repo.CommonDir {
		return request, nil
	}
	err := s.carryOrigin(ctx, &request)
	return request, err
}

// carryOrigin has request start as this session did: on the branch that it took, on its parent, or at its commit.
func (s *Seat) carryOrigin(ctx context.Context, request *StartRequest) error {
	f := s.fleet
	if branch := s.Agent.Branch; branch != "" {
		if tip, err := f.Repo.Resolve(ctx, git.Heads+branch); tip != "" || err != nil {
			request.Branch, request.Flags.Pull = branch, s.Session.Flags.Pull
			request.Flags.Ready = request.Flags.AutoMerge && request.Flags.Pull.State == ledger.PullOpen
			return err
		}
	}
	stack, err := f.StackOf(s.ID())
	if err != nil || stack.Parent == "" {
		if s.Session.Start == s.Agent.From { // else update has moved it to the base
			request.From = s.Agent.From
		}
		return err
	}
	name := s.Session.Clone + "/" + stack.Parent
	switch parent, err := f.Find(ctx, name); {
	case err == nil && parent[0].Session.Opened == stack.Opened && parent[0].Tip != "":
		request.From = name
	case err == nil || errors.Is(err, ledger.ErrNoSession):
		request.From, request.stack = stack.Fork, stack
	default:
		return err
	}
	return nil
}

// Relaunch starts request in target, and only then discards this session, but no
// branch that it did not make. If the start fails, this session is as it was.
func (s *Seat) Relaunch(ctx context.Context, target *Fleet, request StartRequest) (*Seat, Archived, error) {
	config, err := s.fleet.Repo.Config(ctx)
	if err != nil {
		return nil, Archived{}, err
	}
	spare := func(branch string) bool {
		return branch == s.Agent.Branch || !strings.HasPrefix(branch+"-", git.SessionPrefix(config)+s.ID()+"-")
	}
	fresh, err := s.startInstead(ctx, target, request, spare(s.Branch))
	if err != nil {
		return nil, Archived{}, err
	}
	var archived Archived
	takeAgain, err := s.fleet.LetGo(ctx, s.Entry, spare)
	if err == nil {
		if archived, err = s.fleet.Archive(ctx, []*Seat{s}, ArchiveOptions{Discard: true}); len(archived.Reaped) == 0 {
			err = errors.Join(err, takeAgain(ctx))
		}
	}
	if err != nil {
		return fresh, archived, fmt.Errorf("session %s has started, but %s was not discarded: %w", fresh.ID(), s.ID(), err)
	}
	if s.Tip != "" && spare(s.Branch) {
		archived.Notes = append(archived.Notes, "The branch "+s.Branch+" is kept, with its commits.")
	}
	if len(archived.Reaped) == 1 && request.Name == s.Session.Name && fresh.Session.Name != request.Name {
		archived.Warnings = append(archived.Warnings, fresh.inheritName(ctx, request.Name)...)
	}
	return fresh, archived, nil
}

// startInstead starts the session that is to replace this one, and hands it the branch that it takes.
func (s *Seat) startInstead(ctx context.Context, target *Fleet, request StartRequest, branchStays bool) (*Seat, error) {
	if _, err := request.check(target.Repo); err != nil {
		return nil, err
	}
	if err := s.checkDiscard(ctx, branchStays); err != nil {
		return nil, fmt.Errorf("session %s could not be discarded, so nothing was started: %w", s.ID(), err)
	}
	takeAgain, err := s.fleet.LetGo(ctx, s.Entry, func(branch string) bool { return branch == request.Branch })
	if err != nil {
		return nil, err
	}
	fresh, err := target.Start(ctx, request)
	if err == nil {
		return fresh, nil
	}
	if failed := takeAgain(ctx); failed != nil {
		return nil, errors.Join(err, failed)
	}
	return nil, fmt.Errorf("%w; session %s is as it was", err, s.ID())
}

// checkDiscard names what would keep the session even once its pane has closed.
func (s *Seat) checkDiscard(ctx context.Context, branchStays bool) error {
	if err := s.checkPane(ctx, false); err != nil || s.Here() {
		return err
	}
	entry, err := s.fleet.Sweeper.Explain(ctx, s.Session.FullID())
	if err != nil {
		return err
	}
	for _, hold := range entry.Holds {
		info := hold.Code.Info()
		// What makes it live ends with its pane, or is for checkWorktree to find.
		passes := info.Discardable || info.State == sweep.Live || (branchStays && info.Topic == sweep.AboutBranch)
		if !passes {
			return inUse{hold.Detail, hold.Remedy}
		}
	}
	return s.checkWorktree(ctx)
}

// inheritName drops the suffix that the name got while the original still had it.
func (s *Seat) inheritName(ctx context.Context, name string) []error {
	f := s.fleet
	err := f.Sweeper.Exclusively(ctx, func() error {
		entries, err := f.Sweeper.Entries(ctx)
		if err != nil {
			return err
		}
		renamed, err := f.Ledger.Update(ctx, s.ID(), "rename", func(lease *ledger.Lease) bool {
			lease.Name = freeName(name, s.ID(), entries)
			return true
		})
		if err == nil {
			s.Session = &renamed
		}
		return err
	})
	if err == nil {
		err = s.Relabel(ctx)
	}
	if err != nil {
		return []error{err}
	}
	return nil
}
