package landed

import (
	"context"
	"slices"
	"sync"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// pass is one reading of history, for one base and any number of tips.
type pass struct {
	repo     *git.Repo
	facts    *history.Facts
	graph    *history.Graph
	branches []*branch
}

// newPass reads the commit graph and places each tip in it. That alone decides
// the tips that are ancestors of the base, and those whose history is damaged.
func newPass(ctx context.Context, repo *git.Repo, facts *history.Facts, base string, tips []string) *pass {
	graph, err := history.ReadGraph(ctx, repo, facts, base, tips)
	p := &pass{repo: repo, facts: facts, graph: graph}
	for _, tip := range slices.Compact(slices.Sorted(slices.Values(tips))) {
		b := &branch{record: record{Result: Result{Tip: tip, Base: base}}}
		switch {
		case err != nil:
			b.giveUpForNow("history cannot be read: " + err.Error())
		case len(graph.Base) == 0:
			b.giveUpForNow("the base's commit is missing from the repository")
		default:
			b.place(graph)
		}
		p.branches = append(p.branches, b)
	}
	return p
}

// skipIdleCarriers drops the carriers that have none of the tips in their history.
func (p *pass) skipIdleCarriers(tips, carriers []string) {
	if len(carriers) == 0 {
		return
	}
	isTip := make(map[string]bool, len(tips))
	for _, tip := range tips {
		isTip[tip] = true
	}
	p.branches = slices.DeleteFunc(p.branches, func(b *branch) bool {
		carriesTip := slices.ContainsFunc(b.Result.Commits, func(id string) bool { return isTip[id] })
		return !isTip[b.Result.Tip] && !carriesTip
	})
}

func (p *pass) records() records {
	judged := make(records, len(p.branches))
	for _, b := range p.branches {
		judged[b.Result.Tip] = &b.record
	}
	return judged
}

// undecided returns the branches that have no verdict yet, by the age of their merge-base.
// Neighbours in history share trees and blobs, which git then has in its cache.
func (p *pass) undecided() []*branch {
	open := slices.DeleteFunc(slices.Clone(p.branches), func(b *branch) bool { return b.decided })
	slices.SortStableFunc(open, func(a, b *branch) int { return history.ByOrder(a.mergeBase(), b.mergeBase()) })
	return open
}

// run reads and indexes the diffs, and then calls examine for each undecided
// branch, from several goroutines. A branch for which it fails becomes Unknown.
func (p *pass) run(ctx context.Context, examine func(*judge, *branch, *work) error) {
	open := p.undecided()
	if len(open) == 0 {
		return
	}
	index := history.NewIndex(p.facts, p.readDiffs(ctx, open))
	open = p.undecided()

	const fewestEach, batchSize = 20, 32
	batches := make(chan []*branch, len(open))
	for batch := range slices.Chunk(open, batchSize) {
		batches <- batch
	}
	close(batches)

	var workers sync.WaitGroup
	count := history.Workers(len(open), fewestEach)
	blobs := p.blobsToMeasure(open, index)
	for i := range count {
		workers.Go(func() {
			reader := history.NewReader(ctx, p.repo, p.facts)
			defer reader.Close()
			// A failure here comes up again for each branch that needs a size.
			_ = reader.Measure(blobs[i*len(blobs)/count : (i+1)*len(blobs)/count]...)
			j := &judge{head: p.graph.Head(), index: index, facts: p.facts, reader: reader}
			for batch := range batches {
				for _, b := range batch {
					if ctx.Err() == nil {
						j.examine(b, examine)
					}
				}
			}
		})
	}
	workers.Wait()
}

// blobsToMeasure lists every version of the files that the branches edit. With many branches, asking for
// all their sizes at once is much cheaper than asking as the need arises.
func (p *pass) blobsToMeasure(branches []*branch, index *history.Index) []history.ObjectID {
	const manyBranches = 50
	// Git 2.39 exits on each blob that a partial clone lacks.
	if len(branches) < manyBranches || p.repo.Partial() {
		return nil
	}
	var blobs []history.ObjectID
	listed := map[history.PathID]bool{}
	for _, b := range branches {
		for _, step := range b.steps {
			for _, change := range step.Changes {
				if !change.EditsLines() {
					continue
				}
				blobs = p.facts.AppendUnmeasured(blobs, change)
				if !listed[change.Path] {
					listed[change.Path] = true
					for _, e := range index.MainlineAfter(change.Path, b.mergeBase()) {
						blobs = p.facts.AppendUnmeasured(blobs, e.Change)
					}
				}
			}
		}
	}
	slices.Sort(blobs)
	return slices.Compact(blobs)
}

// readDiffs reads the diffs of the branches and of the base's commits that they
// need, and returns those commits. A branch that needs a commit of the base which
// git cannot read becomes Unknown. The branches must be in the order of undecided.
func (p *pass) readDiffs(ctx context.Context, branches []*branch) []*history.Commit {
	diffs := history.NewDiffs(p.repo, p.facts)
	window := p.window(branches)
	waiting := branches
	for _, c := range window {
		for len(waiting) > 0 && waiting[0].mergeBase().Order < c.Order {
			waiting[0].wantDiffs(diffs)
			waiting = waiting[1:]
		}
		c.Diff = diffs.Want(c.FirstParent(), c)
	}
	for _, b := range waiting {
		b.wantDiffs(diffs)
	}
	diffs.Read(ctx)

	// Giving up the oldest branch narrows the window, until the broken commit falls out of it.
	for len(branches) > 0 {
		broken := lastBroken(window)
		if broken == nil {
			break
		}
		reason := "the base's commit " + git.Short(broken.ID) + " cannot be read: " + broken.Diff.Err.Error()
		branches[0].giveUpForNow(reason)
		branches = branches[1:]
		window = p.window(branches)
	}
	return window
}

func (p *pass) window(branches []*branch) []*history.Commit {
	var mergeBases []*history.Commit
	for _, b := range branches {
		mergeBases = append(mergeBases, b.fork.MergeBases...)
	}
	return p.graph.Window(mergeBases)
}

func lastBroken(window []*history.Commit) *history.Commit {
	for _, c := range slices.Backward(window) {
		if c.Diff.Err != nil {
			return c
		}
	}
	return nil
}
