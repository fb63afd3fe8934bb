package landed

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// maxStranded bounds how many of a branch's commits Stranded tries.
const maxStranded = 200

// Stranded is for a branch whose tip has not landed. It finds the newest commit
// that has, and counts the commits after it, which are stranded. The count is 0
// if there is no such commit.
func Stranded(ctx context.Context, dir, base, tip string) (part Result, stranded int, err error) {
	if err := checkIDs([]string{base, tip}); err != nil {
		return Result{}, 0, err
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Result{}, 0, err
	}
	parents, err := repo.Beyond(ctx, []string{tip}, []string{base})
	if err != nil {
		return Result{}, 0, err
	}
	own := git.Reached(parents, tip)
	if len(own) < 2 {
		return Result{}, 0, nil
	}
	results, err := Check(ctx, dir, base, own[:min(len(own), maxStranded)])
	if err != nil {
		return Result{}, 0, err
	}
	for i, result := range results {
		if result.Verdict.Proved() {
			return result, i, nil
		}
	}
	return Result{}, 0, nil
}
