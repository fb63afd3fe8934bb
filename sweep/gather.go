package sweep

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// gather collects the facts about the named entries, or about all.
func (s *Sweeper) gather(ctx context.Context, names []string, act action) (*facts, error) {
	return s.gatherChosen(ctx, act, func(f *facts) error { return f.consider(names) })
}

// gatherChosen collects the facts about the subjects that choose marks as considered.
func (s *Sweeper) gatherChosen(ctx context.Context, act action, choose func(*facts) error) (*facts, error) {
	s.progress("reading the repository")
	f, err := s.readRepository(ctx)
	if err != nil {
		return nil, err
	}
	if err := choose(f); err != nil {
		return nil, err
	}
	judged := f.judged()
	s.progress("checking %s", count(len(judged), "tip"))
	if err := s.examine(ctx, f, judged); err != nil {
		return nil, err
	}
	f.now = s.Ledger.Now()
	if err := s.markStale(ctx, f, judged); err != nil {
		return nil, err
	}
	s.askRules(ctx, judged)
	if s.Policy.Unattended {
		// A sweep that runs after every pull looks only into the worktrees that could go.
		candidates := f.going(f.decide(s.Policy, act))
		addFound(candidates, s.inspectAll(ctx, f, candidates))
	}
	return f, context.Cause(ctx)
}

// readRepository reads all that is the same whichever entries are named.
func (s *Sweeper) readRepository(ctx context.Context) (*facts, error) {
	ctx = s.repo.FreezeRefs(ctx)
	var f *facts
	var runs []ledger.Run
	var pushed map[string]bool
	var group errgroup.Group
	group.Go(func() (err error) {
		f, err = s.snapshot(ctx)
		return err
	})
	group.Go(func() (err error) {
		runs, err = s.Ledger.Runs(ctx, "")
		return err
	})
	group.Go(func() (err error) {
		pushed, err = s.Ledger.Pushed(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	f.runs = runs
	f.pushed = pushed
	if err := s.findBases(ctx, f); err != nil {
		return nil, err
	}
	return f, s.draftPolicyAdoptions(ctx, f)
}

func (s *Sweeper) findBases(ctx context.Context, f *facts) error {
	bases, err := s.repo.FindBases(ctx, f.config, f.refs, s.Policy.baseNames())
	if err != nil {
		return err
	}
	f.base = bases.All[0]
	f.moreBases = bases.All[1:]
	f.baseWarnings = bases.Warnings
	return nil
}

// examine looks into the subjects' commits, reflogs, processes and worktrees. The
// parts that run at once write different fields, and leave their holds for the end.
func (s *Sweeper) examine(ctx context.Context, f *facts, subjects []*subject) error {
	var reflogsErr error
	var liveHolds, worktreeHolds [][]Hold
	var group errgroup.Group
	group.Go(func() (err error) {
		f.protected, err = s.protection(ctx, f)
		return err
	})
	group.Go(func() error { return s.judgeCommits(ctx, f, subjects) })
	group.Go(func() error {
		reflogsErr = s.readReflogs(ctx, filter(subjects, (*subject).isSession))
		return nil
	})
	group.Go(func() error {
		liveHolds = s.readLiveness(ctx, subjects, f.unadopted())
		if !s.Policy.Unattended {
			worktreeHolds = s.inspectAll(ctx, f, subjects)
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	s.readActivity(ctx, f, subjects, reflogsErr)
	s.markInherited(ctx, f, subjects)
	for _, sub := range subjects {
		sub.Request = f.requestOf(sub)
	}
	addFound(subjects, liveHolds)
	addFound(subjects, worktreeHolds)
	return nil
}

// addFound gives each subject its list of holds.
func addFound(subjects []*subject, holds [][]Hold) {
	for i, list := range holds {
		subjects[i].found = append(subjects[i].found, list...)
	}
}
