package pull

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/merge/forge"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// OpenFrom asks the source for the newest open request of each local branch, with
// its checks. Where no source is set it finds none, and does not use the network.
func OpenFrom(ctx context.Context, m *session.Manager, branches []string) (map[string]ledger.PullRequest, error) {
	requests := map[string]ledger.PullRequest{}
	config, err := m.Repo.Config(ctx)
	if err != nil || !settings.Forge.IsSet(config) {
		return requests, err
	}
	v, err := newView(ctx, m)
	if err != nil || v.source == nil {
		return requests, err
	}
	// The base is the head of a promotion, which is not its own request.
	branches = slices.DeleteFunc(slices.Clone(branches), func(branch string) bool { return branch == v.Base.Branch })
	numbers, err := v.openNumbers(ctx, branches)
	if err != nil {
		return requests, err
	}
	var wanted []int
	for _, number := range numbers {
		wanted = append(wanted, number)
	}
	told, err := v.source.LookUp(ctx, wanted)
	for branch, number := range numbers {
		if word, found := told[number]; found {
			requests[branch] = ledger.PullRequest{
				Number: number, State: word.State, Draft: word.Draft, Checks: word.Checks,
			}
		}
	}
	return requests, err
}

// openNumbers returns the number of the newest open request of each local branch that has one.
func (v *View) openNumbers(ctx context.Context, branches []string) (map[string]int, error) {
	numbers := map[string]int{}
	if len(branches) == 0 {
		return numbers, nil
	}
	open, err := v.source.OpenRequests(ctx)
	for _, branch := range branches {
		if request, found := forge.From(open, v.nameOnRemote(branch)); found {
			numbers[branch] = request.Number
		}
	}
	return numbers, err
}

// nameOnRemote returns the name of a local branch on the remote: its own if the
// remote has that, and otherwise its upstream's, unless that is the base.
func (v *View) nameOnRemote(branch string) string {
	remote, upstream := v.config.Upstream(branch)
	if v.tracked(branch) == "" && remote == v.Base.Remote && upstream != v.Base.Branch {
		return upstream
	}
	return branch
}
