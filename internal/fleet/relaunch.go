package fleet

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Again returns the request that starts a session's task afresh in a repository.
// A relaunch is a person's act, so its plan is never released by itself.
func (s *Seat) Again(target *Fleet) (StartRequest, error) {
	if err := s.needAgent(); err != nil {
		return StartRequest{}, err
	}
	if s.IsCaller() {
		return StartRequest{}, fmt.Errorf("this would close the pane that it runs in; run it from outside session %s", s.ID())
	}
	old := s.Session
	request := StartRequest{
		StartRequest: session.StartRequest{Name: old.Name}, Task: s.Agent.Task, Here: s.Here(),
		Flags: ledger.Flags{AutoMerge: old.Flags.AutoMerge}, Derived: old.Flags.NamedAfter != "",
	}
	request.Images = s.keptImages()
	if old.Flags.Plan.Phase != "" {
		request.Flags.Plan.Phase = ledger.Planning
	}
	if old.BasePinned {
		request.Base = git.ShortName(old.Base)
	}
	if target.Repo.CommonDir == s.fleet.Repo.CommonDir {
		request.From = s.Agent.From
	}
	return request, nil
}

// Relaunch starts request in target, and only then discards this session. If the
// start fails, this session is untouched.
func (s *Seat) Relaunch(ctx context.Context, target *Fleet, request StartRequest) (*Seat, Archived, error) {
	fresh, err := target.Start(ctx, request)
	if err != nil {
		return nil, Archived{}, fmt.Errorf("%w; session %s is as it was", err, s.ID())
	}
	archived, err := s.fleet.Archive(ctx, []*Seat{s}, ArchiveOptions{Discard: true})
	if err != nil {
		return fresh, archived, fmt.Errorf("session %s has started, but %s was not discarded: %w", fresh.ID(), s.ID(), err)
	}
	if len(archived.Reaped) == 1 && request.Name == s.Session.Name && fresh.Session.Name != request.Name {
		archived.Warnings = append(archived.Warnings, fresh.inheritName(ctx, request.Name)...)
	}
	return fresh, archived, nil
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
