package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// inReview is the rule that keeps old work whose pull request is still open. It waits
// for others, and has not been given up. Offline, that may be true of any pushed work.
type inReview struct {
	sweep.BaseRule
	job *cleaning
}

// reviews is what is known about the requests of some branches.
type reviews struct {
	config *git.Config
	refs   git.Refs
	// online is false if no remote was asked. The rest is then empty.
	online bool
	// numbers has the remote's requests by head, whether open or not.
	numbers map[string]int
	// copies has the commits at which the remotes have each branch, and open has the forge's word on it.
	copies git.Copies
	open   map[string]ledger.PullRequest
}

func (r inReview) Holds(ctx context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	if r.job.policy.OlderThan == 0 {
		return nil, nil
	}
	var stale []string
	for _, entry := range entries {
		if entry.Stale && entry.Branch != "" {
			stale = append(stale, entry.Branch)
		}
	}
	known, err := r.job.readReviews(ctx, stale)
	if err != nil {
		return nil, err
	}
	return convert(entries, known.holds), nil
}

func (c *cleaning) readReviews(ctx context.Context, branches []string) (known reviews, err error) {
	repo := c.manager.Repo
	known.config, err = repo.Config(ctx)
	if err != nil {
		return known, err
	}
	known.refs, err = repo.Refs(ctx, git.Remotes)
	if err != nil || !c.Fetch || c.notFetched != nil {
		return known, err
	}
	known.online = true
	known.copies = repo.AskForCopies(ctx, known.config, known.refs, branches)
	if ctx.Err() != nil {
		return known, context.Cause(ctx)
	}
	for _, failure := range known.copies.Failures {
		c.complain(failure)
	}
	known.numbers = c.requests
	if len(branches) > 0 {
		known.open = c.openRequestsOf(ctx, c.manager, branches...)
	}
	return known, nil
}

func (r reviews) holds(entry sweep.Entry) []sweep.Hold {
	if !entry.Stale {
		return nil
	}
	if r.copies.Unanswered[entry.Branch] && r.isPushed(entry) {
		return []sweep.Hold{{
			Code:   sweep.CodeOnlyPushed,
			Detail: "it is pushed, and its remote could not be asked whether it is in review",
			Remedy: "mend that remote, or remove it with `git remote remove`",
		}}
	}
	if !r.online && r.isPushed(entry) {
		return []sweep.Hold{{
			Code:   sweep.CodeOnlyPushed,
			Detail: "it is pushed, and the remote was not asked whether it is in review",
			Remedy: "run this again, and let it fetch",
		}}
	}
	number := r.openRequest(entry)
	if number == 0 {
		return nil
	}
	return []sweep.Hold{{
		Code:   sweep.CodeOpenRequest,
		Detail: fmt.Sprintf("its request, #%d, is open", number),
		Remedy: "merge it, or close it and delete its remote branch",
	}}
}

// isPushed reports that a remote may have an entry's branch, even if not its last commits.
func (r reviews) isPushed(entry sweep.Entry) bool {
	if entry.Tip == "" || entry.Empty {
		return false
	}
	return entry.Unpushed == 0 || len(git.PushedAs(r.config, r.refs, entry.Branch)) > 0
}

// openRequest returns the number of an entry's open request, or 0.
// Without a word from the forge, a request is open while the remote has its branch.
func (r reviews) openRequest(entry sweep.Entry) int {
	number := r.open[entry.Branch].Number
	copies := r.copies.Commits[entry.Branch]
	for _, commit := range copies {
		number = cmp.Or(number, r.numbers[commit])
	}
	if entry.Unpushed == 0 || len(copies) > 0 {
		number = cmp.Or(number, r.numbers[entry.Tip])
	}
	return number
}
