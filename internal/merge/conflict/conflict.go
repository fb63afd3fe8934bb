// Package conflict finds the sessions that would conflict with each other or with their base.
//
// Git's own merge gives every answer, on commits that hold the uncommitted work too. Those
// commits lie in a temporary folder, so nothing in the repository changes. Only work whose
// paths overlap is merged at all, and all the merges share a few processes.
package conflict

import (
	"context"
	"maps"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Conflict is two lines of work that git cannot merge by itself.
type Conflict struct {
	// Session is an ID.
	Session string
	// With is another session's ID or, if WithBase is set, the name of a base.
	With     string
	WithBase bool
	Paths    []string
	// Uncommitted reports that the session has work that is not committed.
	Uncommitted bool
	// LandedUpTo is the last of the session's commits whose content the base has in another form, or "".
	LandedUpTo string
}

// Result is what Find found.
type Result struct {
	// Conflicts has each pair once.
	Conflicts []Conflict
	// Unchecked says, by session ID, why some of that session's conflicts may be missing.
	Unchecked map[string]error
	// Changed lists, by session ID, the files that the session's own work has changed.
	Changed map[string][]string
	// Untried counts the pairs of sessions that Glance left out.
	Untried int
}

// maxGlancedPairs is enough for 50 sessions that all change one file.
const maxGlancedPairs = 1250

// Glance is Find for a listing, which must stay quick however many sessions share a file. It tries
// every session against its base, and only so many pairs of sessions.
func Glance(ctx context.Context, manager *session.Manager, entries []sweep.Entry) (Result, error) {
	s := &search{maxPairs: maxGlancedPairs}
	return s.run(ctx, manager, entries)
}

// Find takes all the entries of a plan. With IDs it finds only the conflicts of those
// sessions, and one of them is the Session of each.
func Find(ctx context.Context, manager *session.Manager, entries []sweep.Entry, ids ...string) (Result, error) {
	s := &search{ids: ids, maxPairs: math.MaxInt}
	return s.run(ctx, manager, entries)
}

func (s *search) run(ctx context.Context, manager *session.Manager, entries []sweep.Entry) (Result, error) {
	all, err := readWork(ctx, manager, entries)
	if err != nil || len(all) == 0 {
		return Result{}, err
	}
	scratch, discard, err := manager.Repo.Scratch()
	if err != nil {
		return Result{}, err
	}
	defer discard()

	s.scratch = scratch
	s.all = all
	s.parents = parentsAmong(manager, entries)
	if err := s.measure(ctx); err != nil {
		return Result{}, err
	}
	s.mergeWithBases(ctx)
	s.mergeWithEachOther(ctx)

	result := Result{
		Conflicts: s.found,
		Unchecked: map[string]error{},
		Changed:   map[string][]string{},
		Untried:   s.untried,
	}
	for _, w := range all {
		result.Changed[w.Name()] = slices.Sorted(maps.Keys(w.footprint.files))
		if w.err != nil {
			result.Unchecked[w.Name()] = w.err
		}
	}
	return result, context.Cause(ctx)
}

// search is one run of Find.
type search struct {
	scratch *git.Repo
	all     []*work
	ids     []string
	parents map[string]string
	// maxPairs bounds the merges of one session with another, and untried counts those left out.
	maxPairs int
	untried  int
	// baseMoves is what each target has done since each merge-base.
	baseMoves map[git.Span]footprint
	found     []Conflict
}

func (s *search) asked(w *work) bool { return len(s.ids) == 0 || slices.Contains(s.ids, w.Name()) }

func (s *search) readable() []*work {
	return slices.DeleteFunc(slices.Clone(s.all), func(w *work) bool { return w.err != nil })
}

func (t target) move() git.Span { return git.Span{From: t.mergeBase(), To: t.tip} }

// measure finds the footprints of all the work, and of the bases' moves, in one process.
func (s *search) measure(ctx context.Context) error {
	readable := s.readable()
	var spans []git.Span
	for _, w := range readable {
		spans = append(spans, git.Span{From: w.start, To: w.Tip})
	}
	for _, w := range readable {
		for _, t := range w.targets {
			if t.mergeBase() != "" && !slices.Contains(spans[len(readable):], t.move()) {
				spans = append(spans, t.move())
			}
		}
	}
	changes, err := s.scratch.ChangesIn(ctx, spans)
	if err != nil {
		return err
	}
	s.baseMoves = map[git.Span]footprint{}
	for i, span := range spans {
		if i < len(readable) {
			readable[i].footprint = footprintOf(append(changes[i], readable[i].uncommitted...))
		} else {
			s.baseMoves[span] = footprintOf(changes[i])
		}
	}
	return nil
}

func (s *search) mergeWithBases(ctx context.Context) {
	var trials []trial
	for _, w := range s.readable() {
		for i, t := range w.targets {
			landedThere := i > 0 && t.verdict.Verdict.Proved()
			overlaps := w.footprint.overlaps(s.baseMoves[t.move()]) && !landedThere
			if (overlaps && s.asked(w)) || (i == 0 && s.needsReplay(w)) {
				trials = append(trials, trial{work: w, target: t})
			}
		}
	}
	for _, t := range s.try(ctx, trials) {
		w := t.work
		switch {
		case t.Clean && t.target.tip == w.targets[0].tip && s.needsReplay(w):
			w.err = s.replay(ctx, w, t.Tree)
		case !t.Clean && s.asked(w):
			paths := t.Conflicts
			if w.carriesParent {
				paths = keep(paths, w.footprint.touches) // The rest are its parent's conflicts.
			}
			s.report(t, w.conflictWith(t.target, paths))
		}
	}
}

// needsReplay reports that the work must be put on top of its base before it is compared with other
// work: because its first commits have landed in another form, or because the base has moved its files.
func (s *search) needsReplay(w *work) bool {
	baseMovedFiles := intersect(w.footprint.files, s.baseMoves[w.targets[0].move()].deleted)
	return len(w.footprint.files) > 0 && (w.startLanded || (baseMovedFiles && !w.carriesParent))
}

// replay makes the work one commit on top of its base, with the tree that merging them gave.
func (s *search) replay(ctx context.Context, w *work, tree string) (err error) {
	w.start = w.targets[0].tip
	w.startLanded = false
	w.commit, err = s.scratch.StandInCommit(ctx, tree, w.start)
	if err != nil {
		return err
	}
	changes, err := s.scratch.ChangesIn(ctx, []git.Span{{From: w.start, To: w.commit}})
	if err != nil {
		return err
	}
	w.footprint = footprintOf(changes[0])
	return nil
}

func (s *search) mergeWithEachOther(ctx context.Context) {
	var trials []trial
	readable := s.readable()
	for i, a := range readable {
		for _, b := range readable[i+1:] {
			switch {
			case !s.mayConflict(a, b):
			case s.asked(a):
				trials = append(trials, trial{work: a, other: b})
			case s.asked(b):
				trials = append(trials, trial{work: b, other: a})
			}
		}
	}
	tried := spread(trials, s.maxPairs)
	s.untried = len(trials) - len(tried)
	for _, t := range s.try(ctx, tried) {
		if !t.Clean {
			s.report(t, Conflict{Session: t.work.Name(), With: t.other.Name(), Paths: s.blameOnPair(ctx, t)})
		}
	}
}

// spread returns at most so many of the items, evenly spaced.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[i*len(items)/most]
	}
	return chosen
}

func (s *search) mayConflict(a, b *work) bool {
	sharedCheckout := a.Worktree != "" && a.Worktree == b.Worktree
	if a.Base != b.Base || sharedCheckout || !a.footprint.overlaps(b.footprint) {
		return false
	}
	return !s.isBuiltOn(a, b) && !s.isBuiltOn(b, a)
}

// isBuiltOn reports that ancestor is the work's parent, or its parent's parent, and so on.
func (s *search) isBuiltOn(w, ancestor *work) bool {
	id := w.Name()
	for range s.parents { // A damaged record could make a circle.
		id = s.parents[id]
		if id == ancestor.Name() {
			return true
		}
	}
	return false
}

// parentsAmong returns, by session ID, the session that it was started from, if that is still there.
func parentsAmong(manager *session.Manager, entries []sweep.Entry) map[string]string {
	opened := map[string]string{}
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign {
			opened[entry.Session.ID] = entry.Session.Opened
		}
	}
	parents := map[string]string{}
	for id := range opened {
		// A record that cannot be read leaves its session unchecked already.
		if stack, _ := manager.StackOf(id); stack.Parent != "" && opened[stack.Parent] == stack.Opened {
			parents[id] = stack.Parent
		}
	}
	return parents
}

// report leaves out a merge whose every conflict was found to be somebody else's.
func (s *search) report(t trial, conflict Conflict) {
	if len(conflict.Paths) > 0 || len(t.Conflicts) == 0 {
		s.found = append(s.found, conflict)
	}
}

func inParallel(all []*work, do func(*work)) {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for _, w := range all {
		group.Go(func() error {
			do(w)
			return nil
		})
	}
	_ = group.Wait() // Each work keeps its own error.
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}
