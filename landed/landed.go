// Package landed proves by content that a commit's work is in a base, however
// it got there: by a merge, a squash or a rebase. It only reads the repository.
//
// Every positive verdict names a witness, a commit of the base at which anyone
// can confirm the proof with plain git.
package landed

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Check judges each of the tips against base, reading history once for all of
// them. Base and tips are full commit IDs, and dir is anywhere in the repository.
// A tip that cannot be judged is Unknown, and does not fail the call.
func Check(ctx context.Context, dir, base string, tips []string) ([]Result, error) {
	return checkWith(ctx, dir, base, tips, func(repo *git.Repo) map[string]*branch { return judgeAll(ctx, repo, base, tips, nil) })
}

func checkWith(ctx context.Context, dir, base string, tips []string, verdicts func(*git.Repo) map[string]*branch) ([]Result, error) {
	for _, id := range append([]string{base}, tips...) {
		if !git.IsID(id) {
			return nil, fmt.Errorf("%q is not a full commit ID; resolve it with `git rev-parse`", id)
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	byTip := verdicts(repo)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	results := make([]Result, len(tips))
	for i, tip := range tips {
		results[i] = byTip[tip].Result
		results[i].Base = base
	}
	return results, nil
}

// maxPrefixes bounds how many of a branch's commits Stranded tries.
const maxPrefixes = 200

// Stranded finds the newest commit that has landed of a branch whose tip has
// not, and counts the commits after it, which are stranded. The count is 0 if
// there is no such commit.
func Stranded(ctx context.Context, dir, base, tip string) (part Result, stranded int, err error) {
	if !git.IsID(base) || !git.IsID(tip) {
		return Result{}, 0, fmt.Errorf("%q and %q must be full commit IDs", base, tip)
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Result{}, 0, err
	}
	parents, err := repo.Beyond(ctx, []string{tip}, []string{base})
	own := git.Reached(parents, tip)
	if err != nil || len(own) < 2 {
		return Result{}, 0, err
	}
	own = own[:min(len(own), maxPrefixes)]
	judged := judgeAll(ctx, repo, base, own, nil)
	for i, commit := range own {
		if judged[commit].Verdict.Proved() {
			return judged[commit].Result, i, nil
		}
	}
	return Result{}, 0, context.Cause(ctx)
}
