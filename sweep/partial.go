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
	var paths []string
	for _, result := range filter(results, needsFiles) {
		paths = append(paths, result.Paths...)
	}
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	return r.remote.FetchFilesIn(ctx, history, slices.Compact(paths))
}
