package pull

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Own returns the entries that are this clone's readable sessions, oldest first.
func Own(entries []sweep.Entry) []sweep.Entry {
	own := slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool {
		return e.Session == nil || e.Session.Foreign || e.Session.Err != nil
	})
	slices.SortStableFunc(own, func(a, b sweep.Entry) int { return a.Session.Created.Compare(b.Session.Created) })
	return own
}

// Sessions returns the request of each session, or a zero one. It writes nothing to the ledger.
func (v *View) Sessions(ctx context.Context, sessions []sweep.Entry) ([]ledger.PullRequest, error) {
	requests := make([]ledger.PullRequest, len(sessions))
	for i, e := range sessions {
		requests[i] = e.Session.Flags.Pull
	}
	if err := v.followSessions(ctx, sessions, requests); err != nil {
		return nil, err
	}

	findNew := v.newInRefs
	if len(v.heads) == 0 {
		findNew = v.newInSource
	}
	fresh, err := findNew(ctx, sessions, requests)
	if err != nil {
		return nil, err
	}
	err = v.followSessions(ctx, sessions, fresh)
	for i, request := range fresh {
		if request.Number != 0 {
			requests[i] = request
		}
	}
	return requests, err
}

// followSessions brings each session's request up to date, against that session's base.
func (v *View) followSessions(ctx context.Context, sessions []sweep.Entry, requests []ledger.PullRequest) error {
	byBase := map[string][]followed{}
	for i, e := range sessions {
		base := v.baseOf(e.Session).ID
		byBase[base] = append(byBase[base], followed{PullRequest: &requests[i], tip: e.Tip})
	}
	for base, group := range byBase {
		if err := v.follow(ctx, base, group); err != nil {
			return err
		}
	}
	return nil
}

// newInSource finds new requests by their branches, on a forge that keeps no refs for them.
func (v *View) newInSource(
	ctx context.Context, sessions []sweep.Entry, known []ledger.PullRequest,
) ([]ledger.PullRequest, error) {
	fresh := make([]ledger.PullRequest, len(sessions))
	if v.source == nil {
		return fresh, nil
	}
	var pushed []string
	for i, e := range sessions {
		if known[i].State != ledger.PullOpen && v.tipOf(v.nameOnRemote(e.Branch)) != "" {
			pushed = append(pushed, e.Branch)
		}
	}
	numbers, err := v.openNumbers(ctx, pushed)
	for i, e := range sessions {
		if numbers[e.Branch] > known[i].Number {
			fresh[i] = ledger.PullRequest{Number: numbers[e.Branch], State: ledger.PullOpen}
		}
	}
	return fresh, err
}

// newInRefs finds, for each session, a request that supersedes the known one, or a zero request.
func (v *View) newInRefs(
	ctx context.Context, sessions []sweep.Entry, known []ledger.PullRequest,
) ([]ledger.PullRequest, error) {
	made, err := v.commitsMade(ctx, sessions)
	if err != nil {
		return nil, err
	}
	newestAt := map[string]int{}
	for number, head := range v.heads {
		newestAt[head.ID] = max(newestAt[head.ID], number)
	}
	fresh := make([]ledger.PullRequest, len(sessions))
	for i, e := range sessions {
		commits := made[i]
		// A reviewer or a bot may have moved the branch on the remote before the first look.
		if pushed := v.nameOnRemote(e.Branch); len(commits) > 0 && v.tracked(pushed) != "" {
			commits = append(commits, v.tipOf(pushed))
		}
		fresh[i] = v.newRequest(ctx, e, known[i], commits, newestAt)
	}
	return fresh, nil
}

// newRequest returns the newest request at one of a session's commits, if it supersedes the known one.
func (v *View) newRequest(
	ctx context.Context, e sweep.Entry, known ledger.PullRequest, made []string, newestAt map[string]int,
) ledger.PullRequest {
	var found ledger.PullRequest
	for _, commit := range made {
		number := newestAt[commit]
		if number <= max(known.Number, found.Number) {
			continue
		}
		// An open request gives way only to a later one from the same branch.
		sameBranch := commit == v.tipOf(known.Branch) || commit == e.Tip
		if known.State == ledger.PullOpen && !sameBranch {
			continue
		}
		// A start that has been pruned has no history left to inherit from.
		inherited, _ := v.manager.Repo.IsAncestor(ctx, commit, e.Session.Start)
		if !inherited {
			branch := v.branchOf(e, commit)
			found = ledger.PullRequest{Number: number, State: ledger.PullOpen, Head: commit, Branch: branch}
		}
	}
	return found
}

// branchOf names the remote branch of a session's request, even if it has already gone.
func (v *View) branchOf(e sweep.Entry, head string) string {
	remote, upstream := v.config.Upstream(e.Branch)
	if remote != v.Base.Remote || upstream == v.baseOf(e.Session).Branch {
		upstream = ""
	}
	if branch := v.branchAt(head, upstream, e.Branch); branch != "" {
		return branch
	}
	if upstream == "" && v.tracked(e.Branch) != "" {
		return e.Branch
	}
	return upstream
}
