package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// InitRequest sets a repository up.
type InitRequest struct {
	Caller
	// PlanOptions gives a base and a choice of history, which are saved as settings.
	PlanOptions
	Guide InitGuide
}

// InitGuide follows Init's steps as they happen, since a question needs what came before it.
type InitGuide interface {
	// Installed is told the base and the state of the hooks.
	Installed(*report.Init)
	// ShouldAdopt decides whether to lease the worktrees that other tools made.
	ShouldAdopt(paths []string) bool
	// Adopted is told of each new lease.
	Adopted(report.Named)
	// Measured is told what a sweep would free.
	Measured(*report.Init)
	// ShouldUseHistory decides whether to turn shepherd.history on. It is asked only if that is open.
	ShouldUseHistory() bool
}

// Init finds the base, installs the hooks, and shows what a sweep would free. It deletes nothing.
func Init(ctx context.Context, request InitRequest) (*report.Init, error) {
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	done := &report.Init{Schema: report.Schema("init"), Adopted: []string{}}
	steps := []func(context.Context, *session.Manager, *report.Init) error{
		request.saveBase, request.installHooks, request.offerAdoption, request.measure, request.offerHistory,
	}
	for _, step := range steps {
		if err := errors.Join(step(ctx, manager, done), context.Cause(ctx)); err != nil {
			return nil, err
		}
	}
	return done, nil
}

func (r InitRequest) saveBase(ctx context.Context, manager *session.Manager, done *report.Init) error {
	base, err := manager.Base(ctx, r.base())
	if err != nil {
		return err
	}
	done.Base = base.Name()
	if len(r.Bases) == 0 {
		return nil
	}
	return manager.Repo.SetConfigList(ctx, settings.Base.Key, r.Bases)
}

func (r InitRequest) installHooks(ctx context.Context, manager *session.Manager, done *report.Init) error {
	installed, err := hooks.Install(ctx, manager.Repo)
	done.Hooks = installed
	r.Guide.Installed(done)
	return err
}

func (r InitRequest) offerAdoption(ctx context.Context, manager *session.Manager, done *report.Init) error {
	plan, err := manager.Sweeper.Plan(ctx)
	if err != nil {
		return err
	}
	paths := convert(plan.Unadopted, func(tree sweep.Worktree) string { return tree.Path })
	if len(paths) == 0 || !r.Guide.ShouldAdopt(paths) {
		return nil
	}
	adoptions, err := manager.Sweeper.Adopt(ctx, false)
	for _, adoption := range adoptions {
		switch {
		case adoption.Err != nil:
			r.complain(fmt.Errorf("%s: %w", adoption.Worktree, adoption.Err))
		case adoption.Fresh:
			done.Adopted = append(done.Adopted, adoption.Worktree)
			r.Guide.Adopted(namedOf(adoption.Entry))
		}
	}
	return err
}

func (r InitRequest) measure(ctx context.Context, _ *session.Manager, done *report.Init) error {
	var err error
	done.Sweep, err = r.savings(ctx, false)
	if err != nil {
		return err
	}
	done.SweepWithHistory, err = r.savings(ctx, true)
	if err != nil {
		return err
	}
	r.Guide.Measured(done)
	return nil
}

// savings plans a sweep, and measures what it would remove.
func (r InitRequest) savings(ctx context.Context, history bool) (report.Savings, error) {
	manager, err := r.openWith(ctx, PlanOptions{Bases: r.Bases, History: &history})
	if err != nil {
		return report.Savings{}, err
	}
	plan, err := manager.Sweeper.Plan(ctx)
	if err != nil {
		return report.Savings{}, err
	}
	going := plan.Outcome().Reaped
	return savingsOf(going, measureWorktrees(ctx, manager, going)), nil
}

// measureWorktrees measures the worktrees that would go with the entries.
func measureWorktrees(ctx context.Context, manager *session.Manager, entries []sweep.Entry) diskUse {
	linked := slices.DeleteFunc(slices.Clone(entries), func(entry sweep.Entry) bool {
		return entry.Worktree == manager.Repo.Root
	})
	return session.DiskUse(ctx, sweep.Plan{Entries: linked})
}

func savingsOf(entries []sweep.Entry, sizes diskUse) report.Savings {
	var savings report.Savings
	for _, entry := range entries {
		if entry.Tip != "" && entry.Branch != "" {
			savings.Branches++
		}
		if bytes, measured := sizes[entry.Worktree]; measured {
			savings.Worktrees++
			savings.Bytes += bytes
		}
	}
	return savings
}

func (r InitRequest) offerHistory(ctx context.Context, manager *session.Manager, done *report.Init) error {
	done.History = manager.Sweeper.Policy.History
	if r.History == nil {
		if done.History || !r.Guide.ShouldUseHistory() {
			return nil
		}
		done.History = true
	}
	done.HistorySaved = true
	return manager.Repo.SetConfig(ctx, settings.History.Key, strconv.FormatBool(done.History))
}
