package landed

import (
	"context"
	"encoding/hex"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// blobID is an object ID of either format, padded with zeros.
type blobID [32]byte

// entry is what a tree has at a path. The zero entry is "nothing".
type entry struct {
	blob blobID
	mode uint32
}

func (e entry) absent() bool { return e.mode == 0 }

func (e entry) isFile() bool { return e.mode == git.ModeFile || e.mode == git.ModeExecutable }

// pathID indexes diffs.paths.
type pathID int32

type change struct {
	path     pathID
	from, to entry
}

// diff is the difference between two trees.
type diff struct {
	trees   git.TreePair
	changes []change
	err     error
}

// diffs collects the comparisons that are wanted, and makes each only once. A
// squash of an up-to-date branch has the same two trees as the branch.
type diffs struct {
	repo    *git.Repo
	byTrees map[git.TreePair]*diff
	pending []*diff

	mu      sync.Mutex
	paths   []string
	pathIDs map[string]pathID
}

func newDiffs(repo *git.Repo) *diffs {
	return &diffs{repo: repo, byTrees: map[git.TreePair]*diff{}, pathIDs: map[string]pathID{}}
}

// want returns the diff between two commits, which read fills in. From may be nil.
func (d *diffs) want(from, to *commit) *diff {
	trees := git.TreePair{From: d.repo.EmptyTree(), To: to.tree}
	if from != nil {
		trees.From = from.tree
	}
	wanted := d.byTrees[trees]
	if wanted == nil {
		wanted = &diff{trees: trees}
		d.byTrees[trees] = wanted
		if trees.From != trees.To {
			d.pending = append(d.pending, wanted)
		}
	}
	return wanted
}

// workers is how many gits to run for a number of jobs, given the least that pays for starting one.
func workers(jobs, leastEach int) int { return max(min(runtime.GOMAXPROCS(0), 8, jobs/leastEach), 1) }

func (d *diffs) read(ctx context.Context) {
	// Git keeps every root tree that it is given, so a process gets a bounded share.
	const leastEach, mostEach = 100, 10_000
	n := workers(len(d.pending), leastEach)
	var group errgroup.Group
	group.SetLimit(n)
	for share := range slices.Chunk(d.pending, min(len(d.pending)/n+1, mostEach)) {
		group.Go(func() error {
			d.readShare(ctx, share)
			return nil
		})
	}
	_ = group.Wait() // each diff carries its own error
	d.pending = nil
}

func (d *diffs) readShare(ctx context.Context, share []*diff) {
	pairs := make([]git.TreePair, len(share))
	for i, wanted := range share {
		pairs[i] = wanted.trees
	}
	var changes []change
	current := 0
	flush := func() { share[current].changes, changes = slices.Clone(changes), changes[:0] }
	failed := d.repo.DiffTrees(ctx, pairs, func(i int, raw git.RawChange) {
		if i != current {
			flush()
			current = i
		}
		changes = append(changes, change{d.intern(raw.Path), newEntry(raw.OldMode, raw.OldID), newEntry(raw.NewMode, raw.NewID)})
	})
	flush()
	for i, err := range failed {
		share[i].changes, share[i].err = nil, err
	}
}

func newEntry(mode uint32, hexID []byte) entry {
	e := entry{mode: mode}
	_, _ = hex.Decode(e.blob[:], hexID) // git wrote it
	return e
}

func (d *diffs) intern(path []byte) pathID {
	d.mu.Lock()
	defer d.mu.Unlock()
	id, known := d.pathIDs[string(path)]
	if !known {
		id = pathID(len(d.paths))
		d.paths = append(d.paths, string(path))
		d.pathIDs[d.paths[id]] = id
	}
	return id
}
