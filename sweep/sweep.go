package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// ErrNotRepository is returned by Open for a folder that is in no git repository.
var ErrNotRepository = git.ErrNotRepository

// Sweeper sweeps one repository. Set its fields before the first call.
type Sweeper struct {
	// Policy starts as the repository's settings.
	Policy Policy
	// Ledger is the repository's ledger. Its Now is the sweep's clock too.
	Ledger *ledger.Ledger
	// Rules are the caller's additions to the sweep. Their order does not matter.
	Rules []Rule
	// Progress is told what a long call is doing.
	Progress func(stage string)

	// The five functions below are a short way to write one Rule. They count beside Rules.

	// Holds adds the caller's own reasons to keep an entry, whose verdict is
	// already known. They do not stop Discard.
	Holds func(Entry) []Hold
	// BeforeRemove runs just before an entry goes. An error keeps the entry.
	BeforeRemove func(context.Context, Entry) error
	// Idle names processes that do not make a session live.
	Idle func(pid int) bool
	// Included names the ignored files, by their path in a worktree, that were
	// copied from the main checkout.
	Included func(path string) bool
	// Chores runs under the lock at the end of each Reap and Discard. Its error is a warning.
	Chores func(context.Context) error

	repo *git.Repo
	// config is the settings as Open read them.
	config *git.Config
	// cached is set only on the copy that PlanCached makes, which removes nothing.
	cached bool
	// onlyShows is set only on the copy that Plan makes. It may read a worktree through a cached copy of its index.
	onlyShows bool
}

// Open prepares a sweep of the repository that contains dir. It writes nothing.
//
// The sweep keeps all that the git shepherd command would keep. It runs none of
// the user's commands, so while shepherd.teardown is set it also keeps each
// session that has a worktree, unless it is given a [TeardownRule].
func Open(ctx context.Context, dir string) (*Sweeper, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	config, err := repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	policy, err := readPolicy(config)
	if err != nil {
		return nil, err
	}
	book, err := ledger.Open(ctx, repo.CommonDir)
	if err != nil {
		return nil, err
	}
	return &Sweeper{Policy: policy, Ledger: book, repo: repo, config: config}, nil
}

// With returns a sweeper that has another policy, and these rules beside those
// of s. It leaves s as it is, so the options of one request reach no other.
func (s *Sweeper) With(policy Policy, rules ...Rule) *Sweeper {
	other := *s
	other.Policy = policy
	other.Rules = slices.Concat(s.Rules, rules)
	return &other
}

func (s *Sweeper) progress(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}
