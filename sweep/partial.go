package sweep

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// completeTips gets what a partial clone lacks to judge the local tips, and to find their nearest commits.
func (r *requestSearch) completeTips(ctx context.Context) error {
	unproved := func(result landed.Result) bool { return result.Proof == "" }
	return r.complete(ctx, r.facts.localTips(), unproved)
}

// completeCarriers gets the files of a proved carrier too, since they are compared with a tip's.
func (r *requestSearch) completeCarriers(ctx context.Context) error {
	all := func(landed.Result) bool { return true }
	return r.complete(ctx, git.CarrierIDs(r.facts.config, r.facts.refs), all)
}

// complete gets, in a partial clone, the trees since the commits left the bases.
// For each commit that needsFiles accepts, it then gets every version of its files in that time.
func (r *requestSearch) complete(ctx context.Context, commits []string, needsFiles func(landed.Result) bool) error {
	if !r.remote.IsPartial() {
		return nil
	}
	bases := r.facts.allBases()
	history, err := r.repo.SinceForks(ctx, commits, git.BaseIDs(bases))
	if err != nil || len(history) == 0 {
		return err
	}
	if err := r.remote.FetchFolders(ctx, history); err != nil {
		return err
	}
	results, err := r.judgeTips(ctx, r.facts, bases, commits, false)
	if err != nil {
		return err
	}
	paths, err := r.possibleCopies(ctx, results)
	if err != nil {
		return err
	}
	for _, result := range filter(results, needsFiles) {
		paths = append(paths, result.Paths...)
	}
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	return r.remote.FetchFilesIn(ctx, history, slices.Compact(paths))
}

// possibleCopies lists the files that a base has added since an unjudged branch began, if that branch only
// deletes. One of them may be a deleted file under a new name, and then the deletion has not landed.
func (r *requestSearch) possibleCopies(ctx context.Context, results []landed.Result) ([]string, error) {
	unknown := filter(results, func(result landed.Result) bool {
		return result.Verdict == landed.Unknown && len(result.Paths) > 0
	})
	var branches, bases []git.Span
	for _, result := range unknown {
		branches = append(branches, git.Span{From: result.MergeBase, To: result.Tip})
	}
	own, err := r.repo.ChangesIn(ctx, branches)
	if err != nil {
		return nil, err
	}
	for i, result := range unknown {
		if !slices.ContainsFunc(own[i], func(change git.PathChange) bool { return !change.Deleted }) {
			bases = append(bases, git.Span{From: result.MergeBase, To: result.Base})
		}
	}
	since, err := r.repo.ChangesIn(ctx, bases)
	var paths []string
	for _, change := range slices.Concat(since...) {
		if change.Added {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}
