package pull

import (
	"cmp"
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/merge/forge"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// followed is a request whose state is wanted.
type followed struct {
	*ledger.PullRequest
	// tip is where its session's branch is, if it has one.
	tip string
}

// Follow brings requests into the repository's base up to date.
func (v *View) Follow(ctx context.Context, requests ...*ledger.PullRequest) error {
	var all []followed
	for _, request := range requests {
		all = append(all, followed{PullRequest: request})
	}
	return v.follow(ctx, v.Base.ID, all)
}

// follow judges all the requests into one base at once. A merge is final; a closed request can reopen.
func (v *View) follow(ctx context.Context, base string, requests []followed) error {
	requests = slices.DeleteFunc(requests, func(r followed) bool {
		return r.Number == 0 || r.State == ledger.PullMerged
	})
	if len(requests) == 0 {
		return nil
	}
	told, err := v.askSource(ctx, requests)
	if err != nil {
		return err
	}
	for _, r := range requests {
		v.locate(r.PullRequest, told[r.Number])
	}
	verdicts, err := v.judge(ctx, base, requests)
	if err != nil {
		return err
	}

	for _, r := range requests {
		word := told[r.Number]
		r.State = v.stateOf(r, word.State, verdicts)
		r.Draft = false
		r.Checks = ""
		if r.State == ledger.PullOpen {
			r.Draft = word.Draft
			r.Checks = word.Checks
		}
	}
	return nil
}

// askSource returns the source's word on the requests, by number. Without a source it has none.
func (v *View) askSource(ctx context.Context, requests []followed) (map[int]forge.Request, error) {
	if v.source == nil {
		return map[int]forge.Request{}, nil
	}
	var numbers []int
	for _, r := range requests {
		numbers = append(numbers, r.Number)
	}
	return v.source.LookUp(ctx, numbers)
}

// locate sets a request's head and branch. Told is zero if no source has spoken.
func (v *View) locate(request *ledger.PullRequest, told forge.Request) {
	head := v.heads[request.Number].ID
	switch {
	case told.Fork:
		request.Branch = ""
	case told.State == ledger.PullOpen && git.ValidBranchName(told.Head):
		request.Branch = told.Head
		head = cmp.Or(head, v.tipOf(told.Head))
	case request.Branch == "":
		request.Branch = v.branchAt(cmp.Or(head, request.Head))
	}
	request.Head = cmp.Or(head, request.Head)
}

// judge returns the verdicts on the requests' heads and their sessions' tips, by commit.
func (v *View) judge(ctx context.Context, base string, requests []followed) (map[string]landed.Result, error) {
	var commits, onRemote []string
	for _, r := range requests {
		commits = append(commits, r.Head, r.tip)
		if r.Head != "" && (r.Head == v.heads[r.Number].ID || r.Head == v.tipOf(r.Branch)) {
			onRemote = append(onRemote, r.Head)
		}
	}
	commits = slices.DeleteFunc(commits, func(id string) bool { return id == "" })

	// Others may have pushed commits that are not here.
	fetching, cancel := context.WithTimeoutCause(ctx, fetchTimeout, errFetchTimeout)
	defer cancel()
	if err := v.remote.FetchCommits(fetching, onRemote); err != nil {
		return nil, err
	}
	results, err := landed.Check(ctx, v.manager.Repo.CommonDir, base, commits)
	verdicts := map[string]landed.Result{}
	for i, result := range results {
		verdicts[commits[i]] = result
	}
	return verdicts, err
}

// stateOf takes the source's word if there is one, and otherwise what the proofs and the branch suggest.
func (v *View) stateOf(r followed, told ledger.PullState, verdicts map[string]landed.Result) ledger.PullState {
	head := verdicts[r.Head]
	tip := verdicts[r.tip]
	// A branch that was only reset to the base is an ancestor too.
	tipLanded := tip.Verdict.Proved() && tip.Proof != landed.ByAncestor
	switch {
	case told == ledger.PullOpen, told == ledger.PullMerged:
		return told
	// Work that a person or a bot lands by hand leaves its request closed.
	case head.Verdict.Proved(), tipLanded:
		return ledger.PullMerged
	case told == ledger.PullClosed:
		return ledger.PullClosed
	case r.Branch == "" || v.tipOf(r.Branch) != "":
		return ledger.PullOpen
	case head.Verdict != landed.Unknown:
		return ledger.PullClosed
	}
	return r.State
}
