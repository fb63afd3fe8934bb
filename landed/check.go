package landed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Errors that a caller can test for with [errors.Is].
var (
	// ErrNotRepository means that the folder is not in a git repository.
	ErrNotRepository = git.ErrNotRepository
	// ErrNoSuchCommit means that a name given to [CheckBranch] names no commit.
	ErrNoSuchCommit = errors.New("no such branch or commit")
)

// Request says what [Judge] is to judge. Commits are full object IDs.
type Request struct {
	// Dir is anywhere in the repository.
	Dir string
	// Bases are where work may land. A tip gets the best verdict that any base
	// gives it, and among equal verdicts that of the first base.
	Bases []string
	Tips  []string
	// Carriers are commits that may have a tip in their history, such as the heads
	// of pull requests and the last values of upstreams. They are the candidates
	// for ByCarried. A carrier that is missing, or that carries no tip, is ignored.
	Carriers []string
	// Cache lets Judge read and write files under .git/shepherd/cache, which
	// changes only its speed. Leave it off for a verdict that permits a deletion.
	Cache bool
}

// Judge returns a result for each of the request's tips, in their order. A tip
// that cannot be judged is Unknown, and does not fail the call.
func Judge(ctx context.Context, request Request) ([]Result, error) {
	if len(request.Bases) == 0 {
		return nil, errors.New("there is no base to judge against")
	}
	var best []Result
	for _, base := range request.Bases {
		results, err := Check(ctx, request.Dir, base, request.Tips)
		if err != nil {
			return nil, err
		}
		if best == nil {
			best = results
		}
		for i, result := range results {
			if result.Verdict > best[i].Verdict {
				best[i] = result
			}
		}
	}
	return best, nil
}

// CheckBranch judges one branch against a base, both given by name, as in
// CheckBranch(ctx, ".", "origin/main", "topic"). A local branch wins over a tag
// of the same name; any other name is resolved as git resolves it.
func CheckBranch(ctx context.Context, dir, base, branch string) (Result, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Result{}, err
	}
	baseID, err := resolve(ctx, repo, dir, base)
	if err != nil {
		return Result{}, err
	}
	tip, err := resolve(ctx, repo, dir, branch)
	if err != nil {
		return Result{}, err
	}
	results, err := Check(ctx, dir, baseID, []string{tip})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

func resolve(ctx context.Context, repo *git.Repo, _, name string) (string, error) {
	// HEAD belongs to the worktree that the repository was opened in.
	here := *repo
	here.CommonDir = repo.GitDir
	objects := here.Objects(ctx)
	defer objects.Close()
	found, err := objects.Info("refs/heads/"+name+"^{commit}", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("resolve %q: %w", name, err)
	}
	first := slices.IndexFunc(found, func(object git.Object) bool { return !object.Missing() })
	if first < 0 {
		return "", fmt.Errorf("%q: %w", name, ErrNoSuchCommit)
	}
	return found[first].ID, nil
}
