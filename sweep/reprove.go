package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// restsOnProof reports that an item is in the trash because its work was thought
// to be elsewhere. Nobody chose to give it up, so time alone must not drop it.
func restsOnProof(run ledger.Run, item ledger.Item) bool {
	discarded := item.Discarded || run.Action == string(discarding)
	return !discarded && item.Moved == nil && item.Undo != ledger.Restored
}

// outlivesTrash reports that a base has had a tip's work, so that the trash is not its last copy.
func outlivesTrash(result landed.Result) bool {
	//safety:true work that a carrier dropped does not expire
	whole := len(result.Dropped) == 0
	return result.Verdict.Proved() && whole
}

// unprovedCommits returns those of the runs' tips and detached HEADs that have no
// proof today. A commit may never have had one, or a force-push may have taken its witness away.
//
// It asks the repository's own bases: one sweep's --base may be the very branch that could go stale.
func (s *Sweeper) unprovedCommits(ctx context.Context, f *facts, runs []ledger.Run) (map[string]bool, error) {
	var items []ledger.Item
	for _, run := range runs {
		items = append(items, filter(run.Items, func(item ledger.Item) bool { return restsOnProof(run, item) })...)
	}
	if len(items) == 0 {
		return nil, nil
	}
	found, _ := s.repo.FindBases(ctx, f.config, f.refs, nil) // with no base, nothing is proved
	bases := git.BaseIDs(filter(found.All, func(base git.Base) bool { return base.Branch != "" }))
	standing, err := s.standingWitnesses(ctx, f, items, bases)
	if err != nil {
		return nil, err
	}

	unproved := map[string]bool{}
	var doubted []string
	for _, item := range items {
		witnessed := cmp.Or(item.Tip, item.Head)
		for _, commit := range []string{item.Tip, item.Head} {
			//safety:true a tip whose witness has left the base does not expire
			if commit == witnessed && standing[item.Witness] {
				continue
			}
			if commit != "" && !unproved[commit] {
				unproved[commit] = true
				doubted = append(doubted, commit)
			}
		}
	}
	if len(doubted) == 0 || len(bases) == 0 {
		return unproved, nil
	}
	request := landed.Request{Dir: s.repo.CommonDir, Bases: bases, Tips: doubted, Carriers: f.carriers()}
	results, err := landed.Judge(ctx, request)
	for _, result := range results {
		unproved[result.Tip] = !outlivesTrash(result)
	}
	return unproved, err
}

// standingWitnesses returns those of the items' witnesses that are still in one of
// the bases, or in a remote branch that an item landed on. A local branch that is
// no base does not count, since its commits may never be pushed.
func (s *Sweeper) standingWitnesses(ctx context.Context, f *facts, items []ledger.Item, bases []string) (
	map[string]bool, error,
) {
	holders := slices.Clone(bases)
	var witnesses []string
	for _, item := range items {
		if item.Witness != "" {
			witnesses = append(witnesses, item.Witness)
		}
		if id := f.refs.Get(item.Base).ID; id != "" && strings.HasPrefix(item.Base, git.Remotes) {
			holders = append(holders, id)
		}
	}
	objects := s.repo.Objects(ctx)
	defer objects.Close()
	found, err := objects.Info(witnesses...)
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, object := range found {
		if !object.Missing() {
			existing = append(existing, object.ID)
		}
	}
	slices.Sort(holders)
	outside, err := s.repo.Beyond(ctx, existing, slices.Compact(holders))
	standing := map[string]bool{}
	for _, witness := range existing {
		_, left := outside[witness]
		standing[witness] = !left
	}
	return standing, err
}
