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
	// Bases are where work may land. A tip gets the first base's verdict, unless
	// a later base has a proof that gives a better verdict.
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
	if err := checkIDs(slices.Concat(request.Bases, request.Tips, request.Carriers)); err != nil {
		return nil, err
	}
	if len(request.Tips) == 0 {
		return nil, nil
	}
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	source := &source{repo: repo}
	if request.Cache {
		source.cache = openCache(repo)
	}
	if source.cache == nil {
		source.facts = startingFacts(ctx, repo)
		defer repo.CarryOver(ctx, source.facts)
	}

	results := source.results(ctx, request.Bases[0], request.Tips, request.Carriers)
	for _, base := range request.Bases[1:] {
		improve(ctx, source, results, base, request.Carriers)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	source.saveFacts()
	return results, nil
}

// improve replaces the results for which another base has a proof and a better verdict.
func improve(ctx context.Context, source *source, results []Result, base string, carriers []string) {
	var open []*Result
	var tips []string
	for i := range results {
		if results[i].Verdict != Landed {
			open = append(open, &results[i])
			tips = append(tips, results[i].Tip)
		}
	}
	for i, other := range source.results(ctx, base, tips, carriers) {
		if other.Proof != "" && other.Verdict > open[i].Verdict {
			*open[i] = other
		}
	}
}

func checkIDs(ids []string) error {
	for _, id := range ids {
		if !git.IsID(id) {
			return fmt.Errorf("%q is not a full commit ID; resolve it with `git rev-parse`", id)
		}
	}
	return nil
}

// Check is [Judge] for one base, with no carriers and no cache. Base and tips
// are full commit IDs, and dir is anywhere in the repository.
func Check(ctx context.Context, dir, base string, tips []string) ([]Result, error) {
	return Judge(ctx, Request{Dir: dir, Bases: []string{base}, Tips: tips})
}

// Screen is [Check] for a caller that runs again and again, and acts only on a
// verdict of least or better. It reads and writes the cache, as [Request.Cache]
// does, and then judges afresh every tip that reaches least.
func Screen(ctx context.Context, dir, base string, tips []string, least Verdict) ([]Result, error) {
	results, err := Judge(ctx, Request{Dir: dir, Bases: []string{base}, Tips: tips, Cache: true})
	if err != nil {
		return nil, err
	}
	var passed []*Result
	var passedTips []string
	for i := range results {
		//safety:false a remembered verdict gives way
		if results[i].Verdict >= least {
			passed = append(passed, &results[i])
			passedTips = append(passedTips, results[i].Tip)
		}
	}
	fresh, err := Check(ctx, dir, base, passedTips)
	if err != nil {
		return nil, err
	}
	for i, result := range fresh {
		*passed[i] = result
	}
	return results, nil
}

// CheckBranch judges one branch against a base, both given by name, as in
// CheckBranch(ctx, ".", "origin/main", "topic"). A local branch wins over a tag
// of the same name; any other name is resolved as git resolves it.
func CheckBranch(ctx context.Context, dir, base, branch string) (Result, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return Result{}, err
	}
	baseID, err := resolve(ctx, repo, base)
	if err != nil {
		return Result{}, err
	}
	tip, err := resolve(ctx, repo, branch)
	if err != nil {
		return Result{}, err
	}
	results, err := Check(ctx, dir, baseID, []string{tip})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

func resolve(ctx context.Context, repo *git.Repo, name string) (string, error) {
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
