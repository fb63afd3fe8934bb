package landed

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// A verdict depends on the base only through the branch's merge-bases, and through what the base
// did to the branch's files, wherever it has moved them. So most verdicts outlast a few new commits.

// maxAdvance is the most new commits across which verdicts are kept.
const maxAdvance = 200

// advance is what a base has gained since an earlier value, which is on its first-parent line.
type advance struct {
	from, to string
	commits  map[string][]string
	paths    map[string]bool
}

// outlastingRecords returns the cached verdicts against an earlier value of a base that still hold now.
func (s *source) outlastingRecords(ctx context.Context, base string) records {
	kept := records{}
	gained, found := s.readAdvance(ctx, base)
	if !found {
		return kept
	}
	for tip, r := range s.cache.loadVerdicts(gained.from) {
		if gained.leavesStanding(r) {
			for result := &r.Result; result != nil; result = result.FromResult {
				result.Base = gained.to
			}
			kept[tip] = r
		}
	}
	return kept
}

func (a advance) leavesStanding(r *record) bool {
	nowInBase := func(commit string) bool {
		_, isNew := a.commits[commit]
		return isNew
	}
	changed := func(path string) bool { return a.paths[path] }
	switch {
	case r.Result.Verdict == Unknown, r.FollowsMove:
		return false
	case slices.ContainsFunc(r.Result.Commits, nowInBase):
		return false
	}
	return !slices.ContainsFunc(r.Result.Paths, changed)
}

// readAdvance finds the latest earlier value of a base that has verdicts, and what has come since.
func (s *source) readAdvance(ctx context.Context, base string) (gained advance, found bool) {
	gained = advance{to: base, paths: map[string]bool{}}
	gained.from, gained.commits = s.walkBackToJudged(ctx, base)
	if gained.from == "" {
		return advance{}, false
	}
	var steps []git.Span
	for commit, parents := range gained.commits {
		if len(parents) == 0 {
			return advance{}, false
		}
		steps = append(steps, git.Span{From: parents[0], To: commit})
	}
	changes, err := s.repo.ChangesIn(ctx, steps)
	for _, change := range slices.Concat(changes...) {
		gained.paths[change.Path] = true
	}
	return gained, err == nil
}

// walkBackToJudged follows a base's first parents to a commit that has verdicts. It returns
// that commit, or "", and the commits that the base has gained since, with their parents.
func (s *source) walkBackToJudged(ctx context.Context, base string) (judged string, gained map[string][]string) {
	if len(s.cache.verdictFiles()) == 0 {
		return "", nil
	}
	gained = map[string][]string{}
	merges := false
	next := base
	err := s.repo.Walk(ctx, []string{base}, func(c git.Commit) bool {
		gained[c.ID] = c.Parents
		if c.ID == next && len(c.Parents) > 0 {
			merges = merges || len(c.Parents) > 1
			next = c.Parents[0]
		}
		return len(gained) < maxAdvance && !s.cache.hasVerdicts(next)
	})
	if err != nil || next == base || !s.cache.hasVerdicts(next) {
		return "", nil
	}
	if merges {
		// The walk has not seen all that they brought in.
		gained, err = s.repo.Beyond(ctx, []string{base}, []string{next})
	}
	if err != nil || len(gained) > maxAdvance {
		return "", nil
	}
	return next, gained
}
