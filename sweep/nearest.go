package sweep

import (
	"context"

	"github.com/gitshepherd/git-shepherd/landed"
)

// Nearest returns, for each of the entries of a plan, the commit of its base that holds most of
// its change. It is the zero Near for an entry whose verdict is not "not-landed".
// It is a hint for a person, and no sweep acts on it.
func (s *Sweeper) Nearest(ctx context.Context, entries []Entry) ([]landed.Near, error) {
	placesByBase := map[string][]int{}
	for i, entry := range entries {
		if entry.Landed.Verdict == landed.NotLanded && !entry.Empty {
			placesByBase[entry.BaseTip] = append(placesByBase[entry.BaseTip], i)
		}
	}
	nearest := make([]landed.Near, len(entries))
	for base, places := range placesByBase {
		tips := make([]string, len(places))
		for i, place := range places {
			tips[i] = entries[place].Landed.Tip
		}
		found, err := landed.Nearest(ctx, s.repo.CommonDir, base, tips)
		if err != nil {
			return nil, err
		}
		for i, place := range places {
			nearest[place] = found[i]
		}
	}
	return nearest, nil
}
