package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// ForwardResult says whether the main checkout was moved, or why not.
type ForwardResult string

// The first two results are successes, and the others refusals.
const (
	FastForwarded ForwardResult = "fast_forwarded"
	UpToDate      ForwardResult = "up_to_date"
	WrongBranch   ForwardResult = "wrong_branch"
	Dirty         ForwardResult = "dirty"
	Diverged      ForwardResult = "diverged"
)

// Forward is what Finish did to the main checkout.
type Forward struct {
	Result ForwardResult
	// Text is the result in words.
	Text   string
	Branch string
	// From and To are commits. They are the same unless the checkout was moved.
	From, To string
}

// Done reports that the main checkout has the merged work.
func (f Forward) Done() bool { return f.Result == FastForwarded || f.Result == UpToDate }

func (f Forward) with(result ForwardResult, format string, args ...any) Forward {
	f.Result = result
	f.Text = fmt.Sprintf(format, args...)
	return f
}

// Finish takes up the ended trains' offers: it fast-forwards the main checkout to the
// remote's default branch as last fetched. After a refusal the offers stand.
func (ts Trains) Finish(ctx context.Context) (Forward, error) {
	trains, err := ts.List(ctx)
	if err != nil {
		return Forward{}, err
	}
	offering := map[string]bool{}
	for _, t := range trains {
		if StateOf(t, ts.Ledger.Now()) == Offered {
			offering[t.ID] = true
		}
	}
	if len(offering) == 0 {
		return Forward{}, errors.New("no train has made an offer: that takes its end, and a merged member; " +
			"see `git shepherd train status`")
	}
	forward, err := ts.fastForward(ctx)
	if err != nil || !forward.Done() {
		return forward, err
	}
	_, err = ts.update(context.WithoutCancel(ctx), func(journal *ledger.Journal) error {
		for i, t := range journal.Trains {
			if offering[t.ID] && t.Finished.IsZero() {
				journal.Trains[i].Finished = ts.Ledger.Now().UTC()
			}
		}
		return nil
	})
	return forward, err
}

func (ts Trains) fastForward(ctx context.Context) (Forward, error) {
	config, refs, _, err := ts.Repo.Survey(ctx, "")
	if err != nil {
		return Forward{}, err
	}
	target, err := ts.Repo.DefaultBranch(ctx, config, refs)
	if err != nil {
		return Forward{}, err
	}
	from := refs.Get(git.Heads + target.Branch).ID
	forward, err := ts.checkMainCheckout(ctx, Forward{Branch: target.Branch, From: from, To: from})
	if err != nil || forward.Result != "" {
		return forward, err
	}
	common, err := ts.Repo.MergeBase(ctx, from, target.ID)
	switch {
	case err != nil:
		return Forward{}, err
	case common == target.ID:
		return forward.with(UpToDate, "%s already has all of %s", target.Branch, target.Name()), nil
	case common != from:
		return forward.with(Diverged, "%s has commits that %s lacks; rebase or merge it yourself",
			target.Branch, target.Name()), nil
	}
	if err := ts.Repo.FastForward(ctx, target.ID); err != nil {
		return Forward{}, fmt.Errorf("the main checkout was not moved: %w", err)
	}
	forward.To = target.ID
	return forward.with(FastForwarded, "%s is now at %s", target.Branch, git.Short(target.ID)), nil
}

// checkMainCheckout gives forward a refusal, unless the main checkout is clean and on its branch.
func (ts Trains) checkMainCheckout(ctx context.Context, forward Forward) (Forward, error) {
	worktrees, err := ts.Repo.Worktrees(ctx)
	if err != nil {
		return Forward{}, err
	}
	i := slices.IndexFunc(worktrees, func(worktree git.Worktree) bool { return worktree.Main })
	if i < 0 || worktrees[i].Branch != forward.Branch {
		return forward.with(WrongBranch, "no main checkout is on %s; switch to it, and try again", forward.Branch), nil
	}
	status, err := ts.Repo.Status(ctx, ts.Repo.Root)
	if err != nil {
		return Forward{}, err
	}
	if operation := ts.Repo.Operation(ctx, worktrees[i]); operation != "" {
		return forward.with(Dirty, "`git %s` is in progress in the main checkout; finish or abort it, and try again",
			operation), nil
	}
	if paths := slices.Concat(status.Changed, status.Untracked); len(paths) > 0 {
		return forward.with(Dirty, "the main checkout has changes (%s); commit or stash them, and try again",
			display.Few(paths, 3)), nil
	}
	return forward, nil
}
