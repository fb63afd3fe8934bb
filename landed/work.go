package landed

import (
	"cmp"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// work is what a branch changed, or what some of its commits did. It is what a proof looks for in the base.
type work struct {
	// start is the commit that the work is measured from: the merge-base or, for
	// the rest of a branch that was split, the commit before that rest.
	start      *history.Commit
	mergeBases []*history.Commit
	commits    []*history.Commit // parents first, so the tip is last
	steps      []*history.Diff   // one for each of the commits that is not a merge
	paths      []workPath        // sorted by PathID
	// renames remembers the answers of renamedTo, since each attempt at a proof asks again.
	renames map[history.PathID]*workPath
}

// workPath is one path of a work. From is what the start has there, and To is what the tip has.
type workPath struct {
	history.Change
	// steps lists what the work's commits did to the path, oldest first.
	steps []history.Change
}

// hadDraft reports that one of the commits left this at the path, and a later one replaced it with something else.
func (p *workPath) hadDraft(entry history.Entry) bool {
	if entry == p.From || entry == p.To {
		return false
	}
	return slices.ContainsFunc(p.steps, func(step history.Change) bool { return step.To == entry })
}

// newWork sums up a whole branch.
func newWork(b *branch, index *history.Index) *work {
	w := &work{start: b.mergeBase(), mergeBases: b.fork.MergeBases, commits: b.fork.Own, steps: b.steps}
	w.paths = addUp(b.steps)
	if len(b.totals) == 0 {
		return w
	}

	// Steps do not add up across a merge, so the totals say what changed.
	for i := range w.paths {
		p := &w.paths[i]
		p.From = index.At(w.start, p.Path, p.From)
		p.To = p.From
	}
	for _, total := range slices.Backward(b.totals) {
		var others []workPath
		for _, change := range total.Changes {
			if p := w.path(change.Path); p != nil {
				p.Change = change
			} else {
				others = append(others, workPath{Change: change})
			}
		}
		w.paths = append(w.paths, others...)
		slices.SortFunc(w.paths, func(a, b workPath) int { return cmp.Compare(a.Path, b.Path) })
	}
	return w
}

// addUp returns the paths of a straight line of commits.
func addUp(steps []*history.Diff) []workPath {
	count := 0
	for _, step := range steps {
		count += len(step.Changes)
	}
	changes := make([]history.Change, 0, count)
	for _, step := range steps {
		changes = append(changes, step.Changes...)
	}
	slices.SortStableFunc(changes, func(a, b history.Change) int { return cmp.Compare(a.Path, b.Path) })

	paths := make([]workPath, 0, count)
	for len(changes) > 0 {
		total := changes[0]
		end := 1
		for end < len(changes) && changes[end].Path == total.Path {
			total.To = changes[end].To
			end++
		}
		paths = append(paths, workPath{Change: total, steps: changes[:end]})
		changes = changes[end:]
	}
	return paths
}

func (w *work) tip() *history.Commit { return w.commits[len(w.commits)-1] }

// oldestMergeBase is the commit after which a witness may lie.
func (w *work) oldestMergeBase() *history.Commit { return w.mergeBases[len(w.mergeBases)-1] }

// path returns nil for a path that the work does not touch.
func (w *work) path(id history.PathID) *workPath {
	// This is the hottest search, and slices.BinarySearchFunc would copy each element.
	low := 0
	high := len(w.paths)
	for low < high {
		middle := (low + high) / 2
		switch p := &w.paths[middle]; {
		case p.Path < id:
			low = middle + 1
		case p.Path > id:
			high = middle
		default:
			return p
		}
	}
	return nil
}

func (w *work) changesAnything() bool {
	return slices.ContainsFunc(w.paths, func(p workPath) bool { return p.Changed() })
}

// precedes reports that a commit of the base has every merge-base in its history.
func (w *work) precedes(c *history.Commit) bool {
	for _, mergeBase := range w.mergeBases {
		if !c.Contains(mergeBase) {
			return false
		}
	}
	return true
}

// covers reports that a commit of the base changes none but the work's paths.
func (w *work) covers(c *history.Commit) bool {
	if c.Diff == nil || len(c.Diff.Changes) > len(w.paths) {
		return false
	}
	for _, change := range c.Diff.Changes {
		if w.path(change.Path) == nil {
			return false
		}
	}
	return true
}

// lastCommits returns the work of the last n commits, none of which may be a merge.
func (w *work) lastCommits(n int) *work {
	rest := &work{
		start:      w.commits[len(w.commits)-n-1],
		mergeBases: w.mergeBases,
		commits:    w.commits[len(w.commits)-n:],
		steps:      w.steps[len(w.steps)-n:],
	}
	rest.paths = addUp(rest.steps)
	return rest
}

// before returns the work of the commits before rest, which came from lastCommits.
func (w *work) before(rest *work) *work {
	first := &work{
		start:      w.start,
		mergeBases: w.mergeBases,
		commits:    w.commits[:len(w.commits)-len(rest.commits)],
		steps:      w.steps[:len(w.steps)-len(rest.steps)],
	}
	for _, p := range w.paths {
		if later := rest.path(p.Path); later != nil {
			p.To = later.From
			p.steps = p.steps[:len(p.steps)-len(later.steps)]
		}
		if p.Changed() || len(p.steps) > 0 {
			first.paths = append(first.paths, p)
		}
	}
	return first
}
