package history

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Diff is the difference between two trees.
type Diff struct {
	// Changes are in git's order of paths.
	Changes []Change
	// Err is why git could not compare the trees.
	Err error

	trees treePair
}

type treePair struct{ from, to ObjectID }

// Diffs collects the comparisons that are wanted, and makes each only once. A
// squash of an up-to-date branch has the same two trees as the branch.
type Diffs struct {
	repo    *git.Repo
	facts   *Facts
	pending []*Diff
}

// NewDiffs returns an empty collection, whose answers go into facts.
func NewDiffs(repo *git.Repo, facts *Facts) *Diffs { return &Diffs{repo: repo, facts: facts} }

// Want returns the diff between two commits, which Read fills in. A nil from is the empty tree.
func (d *Diffs) Want(from, to *Commit) *Diff {
	trees := treePair{to: to.Tree}
	if from != nil {
		trees.from = from.Tree
	} else {
		trees.from = ObjectID(d.facts.objects.number(d.repo.EmptyTree()))
	}
	diff := d.facts.diffs[trees]
	if diff == nil {
		diff = &Diff{trees: trees}
		d.facts.diffs[trees] = diff
		if trees.from != trees.to {
			d.pending = append(d.pending, diff)
		}
	}
	return diff
}

// Workers is how many gits to run for a number of jobs, given the fewest jobs that pay for starting one.
func Workers(jobs, fewestEach int) int {
	const most = 8
	return max(min(runtime.GOMAXPROCS(0), most, jobs/fewestEach), 1)
}

// Read makes the comparisons that are wanted. Each Diff carries its own error.
func (d *Diffs) Read(ctx context.Context) {
	// Git keeps every root tree that it is given, so a process gets a bounded share.
	const fewestEach, mostEach = 100, 10_000
	workers := Workers(len(d.pending), fewestEach)
	var group errgroup.Group
	group.SetLimit(workers)
	for share := range slices.Chunk(d.pending, min(len(d.pending)/workers+1, mostEach)) {
		group.Go(func() error {
			d.readShare(ctx, share)
			return nil
		})
	}
	_ = group.Wait() // no share returns an error
	d.pending = nil

	unmeasured := len(d.facts.objects.list) - len(d.facts.sizes)
	d.facts.sizes = append(d.facts.sizes, make([]atomic.Int64, unmeasured)...)
}

func (d *Diffs) readShare(ctx context.Context, share []*Diff) {
	var changes []Change
	current := 0
	finishCurrent := func() {
		share[current].Changes = slices.Clone(changes)
		changes = changes[:0]
	}
	failed := d.repo.DiffTrees(ctx, d.facts.treesOf(share), func(i int, raw git.RawChange) {
		if i != current {
			finishCurrent()
			current = i
		}
		changes = append(changes, d.facts.newChange(raw))
	})
	finishCurrent()
	for i, err := range failed {
		share[i].Changes = nil
		share[i].Err = err
	}
}

func (f *Facts) treesOf(diffs []*Diff) []git.TreePair {
	f.naming.Lock()
	defer f.naming.Unlock()
	pairs := make([]git.TreePair, len(diffs))
	for i, diff := range diffs {
		pairs[i] = git.TreePair{From: f.objects.list[diff.trees.from], To: f.objects.list[diff.trees.to]}
	}
	return pairs
}

func (f *Facts) newChange(raw git.RawChange) Change {
	f.naming.Lock()
	defer f.naming.Unlock()
	return Change{
		Path: PathID(f.paths.numberBytes(raw.Path)),
		From: f.newEntry(raw.OldMode, raw.OldID),
		To:   f.newEntry(raw.NewMode, raw.NewID),
	}
}

func (f *Facts) newEntry(mode uint32, id []byte) Entry {
	if mode == 0 {
		return Entry{}
	}
	entry := Entry{Blob: ObjectID(f.objects.numberBytes(id)), Mode: git.ModeFile}
	//safety:false modes count
	if mode != git.ModeFile {
		entry.Mode = mode
	}
	return entry
}
