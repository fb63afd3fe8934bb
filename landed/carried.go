package landed

import (
	"cmp"
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// carriersByCommit returns, for each commit, the carriers that have it in their
// history and have a proof. The best comes first: by verdict, then the shortest.
func carriersByCommit(judged records, carriers []string) map[string][]*record {
	var proved []*record
	for _, id := range carriers {
		if carrier := judged[id]; carrier != nil && carrier.Result.Proof != "" {
			proved = append(proved, carrier)
		}
	}
	slices.SortFunc(proved, func(a, b *record) int {
		return cmp.Or(
			cmp.Compare(b.Result.Verdict, a.Result.Verdict),
			cmp.Compare(len(a.Result.Commits), len(b.Result.Commits)),
			cmp.Compare(a.Result.Tip, b.Result.Tip),
		)
	})
	byCommit := map[string][]*record{}
	for _, carrier := range proved {
		for _, id := range carrier.Result.Commits {
			byCommit[id] = append(byCommit[id], carrier)
		}
	}
	return byCommit
}

// maxCarriers bounds the carriers that are compared with one tip.
const maxCarriers = 8

// carry gives ByCarried to each of the results that has no other proof, with the first carrier that will do.
func carry(ctx context.Context, repo *git.Repo, results []Result, judged records, carriers map[string][]*record) {
	var open []*Result
	var comparisons []comparison
	var spans []git.Span
	for i, result := range results {
		if result.Verdict != NotLanded {
			continue
		}
		tip := judged[result.Tip]
		candidates := carriers[result.Tip]
		for _, carrier := range candidates[:min(len(candidates), maxCarriers)] {
			open = append(open, &results[i])
			comparisons = append(comparisons, comparison{tip: tip, carrier: carrier})
			spans = append(spans,
				git.Span{From: result.MergeBase, To: result.Tip}, git.Span{From: result.Tip, To: carrier.Result.Tip})
		}
	}
	changes, err := repo.ChangesIn(ctx, spans)
	if err != nil || len(spans) == 0 {
		return // A carrier that cannot be compared proves nothing.
	}

	objects := repo.Objects(ctx)
	defer objects.Close()
	partial := repo.Partial()
	for i, c := range comparisons {
		if open[i].Proof == ByCarried {
			continue
		}
		c.work = changes[2*i]
		c.since = changes[2*i+1]
		c.objects = objects
		c.partial = partial
		left, err := c.survival()
		//safety:true a carrier must keep some of the work
		if err == nil && left.enough() {
			open[i].carriedBy(c.carrier.Result, left.dropped)
		}
	}
}

func (r *Result) carriedBy(from Result, dropped []string) {
	// The base may never have had the tip's own text, so the verdict is never Landed.
	r.Verdict = min(from.Verdict, ChangedSince)
	r.Proof = ByCarried
	r.Witness = from.Witness
	r.WitnessTime = from.WitnessTime
	r.RevertedBy = from.RevertedBy
	r.From = from.Tip
	r.FromResult = &from
	r.Dropped = dropped
}

// changes reports that the path differs between the merge-base and the tip.
func (r *record) changes(path string) bool {
	_, touched := slices.BinarySearch(r.Result.Paths, path)
	_, restored := slices.BinarySearch(r.Restored, path)
	return touched && !restored
}
