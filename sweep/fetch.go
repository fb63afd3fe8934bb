package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Fetched is what a fetch learned.
type Fetched struct {
	// NewDefaults lists the remotes whose default branch has changed.
	NewDefaults []NewDefault
	// Requests has the number of the pull request at each commit that is the head of one.
	Requests map[string]int
	// Warnings are failures to get the heads of requests. Less may be proved for them.
	Warnings []error
}

// NewDefault is a change of a remote's default branch.
type NewDefault struct {
	Remote string
	Was    string
	Now    string
}

// ErrNoRemote is returned by a fetch in a repository that has no remote.
var ErrNoRemote = errors.New("this repository has no remote")

// Fetch brings in all that a plan can use. It fetches the bases' remotes and prunes them, follows
// a change of their default branch, and gets the pull requests that may have carried a local
// branch into a base.
func (s *Sweeper) Fetch(ctx context.Context) (Fetched, error) {
	return s.fetch(ctx, git.RequestPatterns())
}

// FetchBranches is Fetch without the pull requests, for a caller that needs only fresh bases.
func (s *Sweeper) FetchBranches(ctx context.Context) (Fetched, error) { return s.fetch(ctx, nil) }

func (s *Sweeper) fetch(ctx context.Context, requestPatterns []string) (Fetched, error) {
	fetched := Fetched{Requests: map[string]int{}}
	config, err := s.repo.Config(ctx)
	if err != nil {
		return fetched, err
	}
	before, err := s.repo.Refs(ctx, git.Heads, git.Remotes)
	if err != nil {
		return fetched, err
	}
	names := s.remotesOfBases(ctx, config, before)
	if len(names) == 0 {
		return fetched, ErrNoRemote
	}
	for _, name := range names {
		remote, err := s.repo.Remote(config, name)
		if err != nil {
			return fetched, err
		}
		remote.Unattended = s.Policy.Unattended
		listing, err := s.fetchAndList(ctx, remote, requestPatterns)
		if err != nil {
			return fetched, err
		}
		was, err := remote.FollowDefault(ctx, listing.DefaultBranch, before)
		if err != nil {
			return fetched, err
		}
		if was != "" {
			change := NewDefault{Remote: name, Was: was, Now: listing.DefaultBranch}
			fetched.NewDefaults = append(fetched.NewDefaults, change)
		}
		if len(requestPatterns) > 0 {
			s.addRequests(ctx, remote, listing.Refs.RequestHeads(), &fetched)
		}
	}
	return fetched, context.Cause(ctx)
}

// remotesOfBases names the remotes to fetch.
func (s *Sweeper) remotesOfBases(ctx context.Context, config *git.Config, refs git.Refs) []string {
	bases, _ := s.repo.FindBases(ctx, config, refs, s.Policy.baseNames())
	var names []string
	for _, base := range bases.All {
		if base.Remote != "" && !slices.Contains(names, base.Remote) {
			names = append(names, base.Remote)
		}
	}
	if len(names) == 0 || len(bases.Missing) > 0 {
		// Until a base is known, which a first fetch may change, every remote could have it.
		return config.Remotes()
	}
	return names
}

// fetchAndList fetches one remote's branches, and lists its HEAD and its requests.
func (s *Sweeper) fetchAndList(ctx context.Context, remote *git.Remote, patterns []string) (git.Listing, error) {
	s.progress("fetching from %s", remote.Name)
	if err := remote.Fetch(ctx, false); err != nil {
		return git.Listing{}, err
	}
	// The listing comes second, so that it has the last head of each request that the bases have.
	return remote.Listing(ctx, append([]string{"HEAD"}, patterns...)...)
}

func (s *Sweeper) addRequests(ctx context.Context, remote *git.Remote, heads map[int]git.Ref, fetched *Fetched) {
	search := requestSearch{Sweeper: s, remote: remote, heads: map[int]string{}, numbers: map[string]int{}}
	for number, head := range heads {
		search.heads[number] = head.ID
		search.numbers[head.ID] = max(search.numbers[head.ID], number)
	}
	maps.Copy(fetched.Requests, search.numbers)
	if err := search.run(ctx); err != nil {
		warning := fmt.Errorf("a branch that is behind its pull request may be missed: %w", err)
		fetched.Warnings = append(fetched.Warnings, warning)
	}
}
