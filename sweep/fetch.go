package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// Fetched is what a fetch learned.
type Fetched struct {
	// NewDefaults lists the remotes whose default branch has changed.
	NewDefaults []NewDefault
	// Requests has the number of the pull request at each commit that is the head of one.
	Requests map[string]int
	// Warnings are failures to get the heads of requests, or to reach a remote that has no base.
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
// branch into a base. In a fork it fetches both origin and upstream.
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
	if len(requestPatterns) > 0 {
		names = withForkRemotes(config, names, s.Policy)
	}
	var visits []visit
	for _, name := range names {
		remote, err := s.repo.Remote(config, name)
		if err != nil {
			return fetched, err
		}
		remote.Unattended = s.Policy.Unattended
		visits = append(visits, s.visit(ctx, remote, before, requestPatterns))
	}
	if len(names) > 1 {
		// The fetch may have changed which of them have the bases.
		after, err := s.repo.Refs(ctx, git.Heads, git.Remotes)
		if err != nil {
			return fetched, err
		}
		names = s.remotesOfBases(ctx, config, after)
	}

	var failure error
	for _, v := range visits {
		switch hasBase := slices.Contains(names, v.remote.Name); {
		case hasBase && v.err == nil:
			fetched.noteDefault(v)
			if len(requestPatterns) > 0 {
				s.addRequests(ctx, v.remote, v.listing.Refs.RequestHeads(), &fetched)
			}
		case hasBase && failure == nil:
			failure = v.err
		case v.err != nil:
			fetched.Warnings = append(fetched.Warnings, v.err)
		}
	}
	return fetched, cmp.Or(failure, context.Cause(ctx))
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

// withForkRemotes adds a fork's other remote. Branches are pushed to origin, and
// unless somebody has named the base, upstream may turn out to have it.
func withForkRemotes(config *git.Config, names []string, policy Policy) []string {
	if !slices.Contains(config.Remotes(), git.ForkSource) {
		return names
	}
	more := []string{config.UsualRemote()}
	if len(policy.baseNames()) == 0 && !settings.Base.IsSet(config) {
		more = append(more, git.ForkSource)
	}
	return slices.Concat(names, filter(more, func(name string) bool {
		return name != "" && !slices.Contains(names, name)
	}))
}

// visit is what came of fetching one remote.
type visit struct {
	remote  *git.Remote
	listing git.Listing
	// oldDefault is set if the remote's default branch has changed.
	oldDefault string
	err        error
}

// visit fetches one remote's branches, lists its HEAD and its requests, and follows its default branch.
func (s *Sweeper) visit(ctx context.Context, remote *git.Remote, before git.Refs, patterns []string) visit {
	s.progress("fetching from %s", remote.Name)
	if err := remote.Fetch(ctx, false); err != nil {
		return visit{remote: remote, err: remote.ExplainGoneBranch(ctx, err)}
	}
	// The listing comes second, so that it has the last head of each request that the bases have.
	listing, err := remote.Listing(ctx, append([]string{"HEAD"}, patterns...)...)
	if err != nil {
		return visit{remote: remote, err: err}
	}
	oldDefault, err := remote.FollowDefault(ctx, listing.DefaultBranch, before)
	return visit{remote: remote, listing: listing, oldDefault: oldDefault, err: err}
}

func (f *Fetched) noteDefault(v visit) {
	if v.oldDefault != "" {
		change := NewDefault{Remote: v.remote.Name, Was: v.oldDefault, Now: v.listing.DefaultBranch}
		f.NewDefaults = append(f.NewDefaults, change)
	}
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
