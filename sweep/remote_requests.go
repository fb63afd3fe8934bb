package sweep

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed"
)

// findRequests works out what requests mean for each branch: from the source if there is one, or else from git.
func (s *Sweeper) findRequests(ctx context.Context, f *remoteFacts, history baseHistory, source RequestSource) error {
	unlanded, err := s.unlandedBranches(ctx, f)
	if err != nil {
		return err
	}
	if source == nil {
		f.guessFastForwards()
		return s.inferRequests(ctx, f, history, unlanded)
	}
	if err := s.findStacks(ctx, f, unlanded, false); err != nil {
		return err
	}
	s.progress("asking the forge")
	err = f.askSource(ctx, source)
	//safety:false nothing goes if the source fails
	if err != nil {
		return fmt.Errorf("%w; no branch was deleted", err)
	}
	return nil
}

// markerPatterns are names that people give a branch which marks a commit of the base.
var markerPatterns = []string{
	"stable", "stable[-/]*", "*-stable", "latest", "lts", "live", "prod", "release", "release-*", "releases/*",
	"deploy*", "v[0-9]*", "[0-9]*.[0-9x]*",
}

// guessFastForwards finds the branches on the mainline that are there because their request was fast-forwarded.
//
// Where every request is merged that way, a marker stands at a request's head
// too. So a branch counts only if its name is no marker's, and it has the commit to itself.
func (f *remoteFacts) guessFastForwards() {
	atCommit := map[string][]*remoteBranch{}
	for _, branch := range f.branches {
		_, namedAsMarker := firstMatch(markerPatterns, branch.Branch)
		if branch.onMainline() && len(branch.requestsAtTip) > 0 && !namedAsMarker && !branch.permanent {
			atCommit[branch.Tip] = append(atCommit[branch.Tip], branch)
		}
	}
	for _, branches := range atCommit {
		branches[0].fastForwarded = len(branches) == 1
	}
}

// inferRequests goes by the heads that the forge keeps in refs. They outlast
// their requests, and say neither which are open nor where each is aimed.
func (s *Sweeper) inferRequests(
	ctx context.Context, f *remoteFacts, history baseHistory, unlanded []unlandedWork,
) error {
	if len(f.candidates()) == 0 {
		return nil
	}
	heads, err := s.judgeRequestHeads(ctx, f)
	if err != nil {
		return err
	}
	if err := s.findStacks(ctx, f, slices.Concat(unlanded, f.unlandedRequests(heads)), true); err != nil {
		return err
	}
	return s.findDoubts(ctx, f, history, heads)
}

// requestHead is a commit that heads one or more requests, with its verdict.
type requestHead struct {
	landed.Result
	numbers []int
}

// judgeRequestHeads fetches the head of every request in one call, and judges them all, oldest request first.
func (s *Sweeper) judgeRequestHeads(ctx context.Context, f *remoteFacts) ([]requestHead, error) {
	numbers := f.requestsByHead()
	commits := slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return numbers[a][0] - numbers[b][0] })
	if len(commits) == 0 {
		return nil, nil
	}
	s.progress("checking %s", count(len(f.requestHeads), "request"))
	if err := f.remote.FetchCommits(ctx, commits); err != nil {
		return nil, err
	}
	results, err := s.judgeOnRemote(ctx, f, f.baseIDs(), commits)
	heads := make([]requestHead, len(commits))
	for i, commit := range commits {
		heads[i] = requestHead{Result: results[commit], numbers: numbers[commit]}
	}
	return heads, err
}
