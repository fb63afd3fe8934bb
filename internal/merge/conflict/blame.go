package conflict

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// blameOnPair returns the paths at which two sessions conflict through their own doing. If they
// started at different commits, git has merged what lies between the starts too.
func (s *search) blameOnPair(ctx context.Context, t trial) []string {
	a := t.work
	b := t.other
	if a.start == b.start {
		return t.Conflicts
	}
	paths := keep(t.Conflicts, func(path string) bool { return a.footprint.bothCaused(b.footprint, path) })
	if len(paths) == 0 {
		return nil
	}
	// Both have changed these files, but the conflict may still be one's with the base, in other lines.
	ours := s.onTopOfBase(ctx, a)
	theirs := s.onTopOfBase(ctx, b)
	withBase := slices.Concat(ours.conflicts, theirs.conflicts)
	if ours.commit == "" || theirs.commit == "" || len(withBase) == 0 {
		return paths
	}
	again := s.mergeAll(ctx, []git.MergePair{{Ours: ours.commit, Theirs: theirs.commit}})[0]
	return keep(paths, func(path string) bool {
		return again.Err != nil || !slices.Contains(withBase, path) || slices.Contains(again.Conflicts, path)
	})
}

// rebased is work as one commit on top of its base, with conflict markers where it does not fit.
type rebased struct {
	// commit is "" if git could not make it.
	commit    string
	conflicts []string
}

func (s *search) onTopOfBase(ctx context.Context, w *work) rebased {
	if w.rebased != nil {
		return *w.rebased
	}
	w.rebased = &rebased{}
	base := w.targets[0]
	if tried := s.try(ctx, []trial{{work: w, target: base}}); len(tried) > 0 {
		w.rebased.conflicts = tried[0].Conflicts
		w.rebased.commit, _ = s.scratch.StandInCommit(ctx, tried[0].Tree, base.tip)
	}
	return *w.rebased
}
