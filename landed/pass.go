package landed

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// judgeAll is the one pass: read the graph, read the diffs that matter, index
// them by path, and then judge every branch from memory. Unless it is nil,
// judged is called while a judge still has the branch that it has just judged.
func judgeAll(ctx context.Context, repo *git.Repo, base string, tips []string, judged func(*judge)) map[string]*branch {
	if len(tips) == 0 {
		return nil
	}
	byTip := make(map[string]*branch, len(tips))
	var open []*branch
	for _, tip := range tips {
		if byTip[tip] == nil {
			byTip[tip] = &branch{Result: Result{Tip: tip}}
			open = append(open, byTip[tip])
		}
	}
	g, err := readGraph(ctx, repo, base, tips)
	for _, b := range open {
		switch {
		case err != nil:
			b.giveUp("history cannot be read: " + err.Error())
		case len(g.base) == 0:
			b.giveUp("the base's commit is missing from the repository")
		default:
			b.locate(g)
		}
	}
	if open = unsettled(open); len(open) == 0 {
		return byTip
	}
	// Neighbours in history share trees and blobs, which git then has in its cache.
	slices.SortStableFunc(open, func(a, b *branch) int { return a.mergeBases[0].order - b.mergeBases[0].order })
	d := newDiffs(repo)
	window := readDiffs(ctx, g, d, open)
	judgeEach(ctx, g, d, newIndex(window, len(d.paths)), unsettled(open), judged)
	return byTip
}

func unsettled(branches []*branch) []*branch {
	return slices.DeleteFunc(branches, func(b *branch) bool { return b.settled })
}

func windowOf(g *graph, branches []*branch) []*commit {
	var mergeBases []*commit
	for _, b := range branches {
		if !b.settled {
			mergeBases = append(mergeBases, b.mergeBases...)
		}
	}
	return g.window(mergeBases)
}

// readDiffs returns the commits of the base that the branches need. A branch
// that needs one that git cannot read becomes Unknown.
func readDiffs(ctx context.Context, g *graph, d *diffs, branches []*branch) []*commit {
	window, waiting := windowOf(g, branches), branches
	for _, c := range window {
		for ; len(waiting) > 0 && waiting[0].mergeBases[0].order < c.order; waiting = waiting[1:] {
			waiting[0].wantDiffs(d)
		}
		c.diff = d.want(c.firstParent(), c)
	}
	for _, b := range waiting {
		b.wantDiffs(d)
	}
	d.read(ctx)
	for _, b := range branches { // oldest first, so each one dropped narrows the window
		broken := lastBroken(window)
		if broken == nil {
			break
		}
		b.giveUp("the base's commit " + git.Short(broken.id) + " cannot be read: " + broken.diff.err.Error())
		window = windowOf(g, branches)
	}
	return window
}

func lastBroken(window []*commit) *commit {
	for _, c := range slices.Backward(window) {
		if c.diff.err != nil {
			return c
		}
	}
	return nil
}

func judgeEach(ctx context.Context, g *graph, d *diffs, x index, branches []*branch, judged func(*judge)) {
	const leastEach, chunk = 20, 32
	known := newBlobFacts()
	var next atomic.Int64
	var group sync.WaitGroup
	for range workers(len(branches), leastEach) {
		group.Go(func() {
			j := &judge{
				head: g.base[len(g.base)-1], index: x, names: d.paths,
				paths: pathSet{place: make([]int32, len(d.paths))},
				blobs: newBlobs(d.repo.Objects(ctx), d.repo.SHA256, known),
			}
			defer j.blobs.objects.Close()
			for ctx.Err() == nil {
				start := int(next.Add(chunk)) - chunk
				if start >= len(branches) {
					return
				}
				for _, b := range branches[start:min(start+chunk, len(branches))] {
					if err := j.judge(b); err != nil {
						b.giveUp(err.Error())
					} else if judged != nil {
						judged(j)
					}
				}
			}
		})
	}
	group.Wait()
}
