package landed

import (
	"cmp"
	"slices"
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

// carry returns the tip's result. If no other proof holds, that is ByCarried with the first carrier that will do.
func carry(tip *record, carriers []*record) Result {
	result := tip.Result
	if result.Verdict != NotLanded {
		return result
	}
	for _, carrier := range carriers {
		// A carrier that changes none of the tip's files has dropped all of the tip's work.
		bothChange := func(path string) bool { return tip.changes(path) && carrier.changes(path) }
		//safety:false a carrier must keep some of the work
		if !slices.ContainsFunc(result.Paths, bothChange) {
			continue
		}
		from := carrier.Result
		// The base may never have had the tip's own text, so the verdict is never Landed.
		result.Verdict = min(from.Verdict, ChangedSince)
		result.Proof = ByCarried
		result.Witness = from.Witness
		result.WitnessTime = from.WitnessTime
		result.RevertedBy = from.RevertedBy
		result.From = from.Tip
		result.FromResult = &from
		break
	}
	return result
}

// changes reports that the path differs between the merge-base and the tip.
func (r *record) changes(path string) bool {
	_, touched := slices.BinarySearch(r.Result.Paths, path)
	_, restored := slices.BinarySearch(r.Restored, path)
	return touched && !restored
}
