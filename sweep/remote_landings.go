package sweep

import (
	"context"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed"
)

// landings knows where, beside the base, the work of some claims has landed.
type landings struct {
	// verdicts are by the tip of the protected branch that they were judged against, and then by commit.
	verdicts map[string]map[string]landed.Result
	// permanentTips are the tips in which a landing counts.
	permanentTips []string
	// requestsMergedBy has, for a witness in a permanent branch, the heads of the requests that it could have merged.
	requestsMergedBy map[string][]string
}

// findLandings looks in every protected branch for the claims' work.
func (s *Sweeper) findLandings(
	ctx context.Context, f *remoteFacts, history baseHistory, claims []claim, heads []requestHead,
) (landings, error) {
	found := landings{
		verdicts:         map[string]map[string]landed.Result{},
		permanentTips:    f.permanentTips(),
		requestsMergedBy: map[string][]string{},
	}
	var commits []string
	for _, c := range claims {
		commits = append(commits, c.tips()...)
	}
	for _, tip := range f.protectedTips() {
		verdicts, err := s.judgeOnRemote(ctx, f, []string{tip}, commits)
		if err != nil {
			return found, err
		}
		found.verdicts[tip] = verdicts
	}

	// A head in the base's history has no paths to be found by, but that history shows what merged it.
	for _, head := range heads {
		if merge := history.mergeOf[head.Tip].ID; merge != "" {
			found.requestsMergedBy[merge] = append(found.requestsMergedBy[merge], head.Tip)
		}
	}
	for _, tip := range found.permanentTips {
		verdicts, err := s.judgeOnRemote(ctx, f, []string{tip}, found.possibleTwins(tip, claims, heads))
		if err != nil {
			return found, err
		}
		for head, verdict := range verdicts {
			if verdict.Verdict.Proved() {
				found.requestsMergedBy[verdict.Witness] = append(found.requestsMergedBy[verdict.Witness], head)
			}
		}
	}
	return found, nil
}

// possibleTwins returns the heads that touch a path of some work which has landed a second time, in that tip.
func (l landings) possibleTwins(tip string, claims []claim, heads []requestHead) []string {
	paths := map[string]bool{}
	for _, c := range claims {
		for _, head := range c.heads {
			verdict := l.verdicts[tip][head.Tip]
			if !verdict.Verdict.Proved() || verdict.Witness == c.branch.Landed.Witness {
				continue
			}
			for _, path := range head.Paths {
				paths[path] = true
			}
		}
	}
	var twins []string
	for _, head := range heads {
		if slices.ContainsFunc(head.Paths, func(path string) bool { return paths[path] }) {
			twins = append(twins, head.Tip)
		}
	}
	return twins
}

// countLandings counts the separate witnesses of a claim's work. A witness that has another
// witness in its history is not counted, because the work came with that history. Nor is one that
// may be the merge of a request outside the claim, such as a cherry-pick for another release.
func (s *Sweeper) countLandings(ctx context.Context, c claim, found landings) (int, error) {
	own := c.tips()
	isAnothers := func(head string) bool { return !slices.Contains(own, head) }
	witnesses := map[string]bool{c.branch.Landed.Witness: true}
	for _, tip := range found.permanentTips {
		for _, head := range own {
			verdict := found.verdicts[tip][head]
			if verdict.Verdict.Proved() && !slices.ContainsFunc(found.requestsMergedBy[verdict.Witness], isAnothers) {
				witnesses[verdict.Witness] = true
			}
		}
	}
	if len(witnesses) == 1 {
		return 1, nil
	}
	separate, err := s.repo.Independent(ctx, slices.Collect(maps.Keys(witnesses)))
	return len(separate), err
}
