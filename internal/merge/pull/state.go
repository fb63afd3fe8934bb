package pull

import (
	"context"
	"slices"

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
	var tips []string
	for _, r := range requests {
		if head := v.heads[r.Number].ID; head != "" {
			r.Head = head
		}
		if r.Branch == "" {
			r.Branch = v.branchAt(r.Head)
		}
		tips = append(tips, r.Head)
		if r.tip != "" && r.tip != r.Head {
			tips = append(tips, r.tip)
		}
	}
	if err := v.fetchHeads(ctx, requests); err != nil {
		return err
	}
	results, err := landed.Check(ctx, v.manager.Repo.CommonDir, base, tips)
	if err != nil {
		return err
	}
	verdicts := map[string]landed.Result{}
	for i, result := range results {
		verdicts[tips[i]] = result
	}
	for _, r := range requests {
		head := verdicts[r.Head]
		tip := verdicts[r.tip]
		switch {
		// A branch that was only reset to the base is an ancestor too.
		case head.Verdict.Proved(), tip.Verdict.Proved() && tip.Proof != landed.ByAncestor:
			r.State = ledger.PullMerged
		case r.Branch == "" || v.tipOf(r.Branch) != "":
			r.State = ledger.PullOpen
		case head.Verdict != landed.Unknown:
			r.State = ledger.PullClosed
		}
	}
	return nil
}

// fetchHeads gets the commits that others have pushed. It makes no ref for them.
func (v *View) fetchHeads(ctx context.Context, requests []followed) error {
	var heads, missing []string
	for _, r := range requests {
		heads = append(heads, r.Head)
	}
	objects := v.manager.Repo.Objects(ctx)
	defer objects.Close()
	found, err := objects.Info(heads...)
	for i, object := range found {
		if ref := v.heads[requests[i].Number]; object.Missing() && ref.Name != "" {
			missing = append(missing, ref.Name)
		}
	}
	if err != nil || len(missing) == 0 {
		return err
	}
	return v.fetch(ctx, missing...)
}
