package landed

import (
	"slices"

	"github.com/gitshepherd/git-shepherd/landed/internal/history"
)

// branch is a tip on its way to a verdict.
type branch struct {
	record
	// decided is set when the verdict needs no search of the base.
	decided bool
	fork    history.Fork
	// steps has a diff for each of the branch's commits that is not a merge, oldest first.
	steps []*history.Diff
	// totals go from each merge-base to the tip. A branch without merges needs none, since its steps add up.
	totals []*history.Diff
}

// mergeBase is the latest merge-base. Most branches have only one.
func (b *branch) mergeBase() *history.Commit { return b.fork.MergeBases[0] }

func (b *branch) giveUp(reason string) {
	b.Result.Verdict = Unknown
	b.Result.Reason = reason
	b.decided = true
}

// giveUpForNow is giveUp for a cause that a fetch or a repair may remove.
func (b *branch) giveUpForNow(reason string) {
	b.giveUp(reason)
	b.provisional = true
}

// place finds where the tip stands in the graph, which may decide its verdict.
func (b *branch) place(graph *history.Graph) {
	tip := graph.Commit(b.Result.Tip)
	if tip == nil {
		b.giveUpForNow("its commit is missing from the repository")
		return
	}
	b.Result.TipTime = tip.Time
	if tip.InBase {
		b.Result.Verdict = Landed
		b.Result.Proof = ByAncestor
		b.Result.Witness = tip.Arrival.ID
		b.Result.WitnessTime = tip.Arrival.Time
		b.decided = true
		return
	}

	b.fork = graph.Fork(tip)
	b.Result.Commits = childrenFirst(b.fork.Own)
	//safety:false cut history is unknown
	if b.fork.Cut {
		b.giveUpForNow("its history is shallow or has missing commits; `git fetch --unshallow` may complete it")
		return
	}
	if len(b.fork.MergeBases) == 0 {
		b.giveUp("it shares no history with the base")
		return
	}
	b.Result.MergeBase = b.mergeBase().ID
}

func childrenFirst(parentsFirst []*history.Commit) []string {
	ids := make([]string, 0, len(parentsFirst))
	for _, c := range slices.Backward(parentsFirst) {
		ids = append(ids, c.ID)
	}
	return ids
}

func (b *branch) wantDiffs(diffs *history.Diffs) {
	own := b.fork.Own
	for _, c := range own {
		if len(c.Parents) < 2 {
			b.steps = append(b.steps, diffs.Want(c.FirstParent(), c))
		}
	}
	if len(b.steps) < len(own) {
		tip := own[len(own)-1]
		for _, mergeBase := range b.fork.MergeBases {
			b.totals = append(b.totals, diffs.Want(mergeBase, tip))
		}
	}
}

// diffError returns why one of the branch's diffs could not be read.
func (b *branch) diffError() error {
	for _, diff := range slices.Concat(b.totals, b.steps) {
		//safety:false an unread diff is unknown
		if diff.Err != nil {
			return diff.Err
		}
	}
	return nil
}
