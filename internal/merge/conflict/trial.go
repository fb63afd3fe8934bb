package conflict

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// trial is one merge to try: of work with a target, or with other work.
type trial struct {
	work   *work
	target target
	other  *work
	git.Merged
}

// try merges the trials, and returns those that git could merge, cleanly or not.
func (s *search) try(ctx context.Context, trials []trial) []trial {
	involved := map[*work]bool{}
	for _, t := range trials {
		involved[t.work] = true
		involved[t.other] = true
	}
	inParallel(keep(s.all, func(w *work) bool { return involved[w] }), func(w *work) { w.snapshot(ctx, s.scratch) })

	var ready []trial
	var pairs []git.MergePair
	for _, t := range trials {
		if pair, ok := s.pairOf(ctx, t); ok {
			ready = append(ready, t)
			pairs = append(pairs, pair)
		}
	}
	for i, merged := range s.mergeAll(ctx, pairs) {
		ready[i].Merged = merged
		if merged.Err != nil {
			ready[i].work.err = fmt.Errorf("it could not be merged: %w", merged.Err)
		}
	}
	return keep(ready, func(t trial) bool { return t.Err == nil })
}

func (s *search) pairOf(ctx context.Context, t trial) (pair git.MergePair, ok bool) {
	w := t.work
	if w.err != nil {
		return git.MergePair{}, false
	}
	if t.other != nil {
		return git.MergePair{Ours: t.other.commit, Theirs: w.commit}, t.other.err == nil
	}
	base := t.target.tip
	if w.startLanded {
		base, w.err = s.scratch.StandInCommit(ctx, base, w.start)
	}
	return git.MergePair{Ours: base, Theirs: w.commit}, w.err == nil
}

// mergeAll shares the merges among the cores, where there are enough to pay for another process.
func (s *search) mergeAll(ctx context.Context, pairs []git.MergePair) []git.Merged {
	const leastPerProcess = 16
	share := max(leastPerProcess, len(pairs)/runtime.GOMAXPROCS(0)+1)
	results := make([]git.Merged, len(pairs))
	var processes errgroup.Group
	for from := 0; from < len(pairs); from += share {
		processes.Go(func() error {
			copy(results[from:], s.scratch.MergeTrees(ctx, s.attributesDir(), pairs[from:min(from+share, len(pairs))]))
			return nil
		})
	}
	_ = processes.Wait() // Each result has its own error.
	return results
}

// attributesDir returns a checkout whose .gitattributes the merges follow. "" is the main one, which may be missing.
func (s *search) attributesDir() string {
	if s.scratch.Root != s.scratch.CommonDir {
		return ""
	}
	for _, w := range s.all {
		if w.Worktree != "" && !w.FolderMissing {
			return w.Worktree
		}
	}
	return ""
}
