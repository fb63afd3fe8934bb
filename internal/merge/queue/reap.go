package queue

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Reap has the sweep remove what was merged into one base, as one run. Every hold still applies, but
// for the grace. The processes in leaving may stand in a worktree, since they are on their way out.
func Reap(ctx context.Context, sweeper *sweep.Sweeper, merged []Merged, leaving []int) (sweep.Outcome, error) {
	policy := sweeper.Policy
	// The trash asks the repository's own base before it lets go, so it keeps the work until the remote has it.
	policy.Base = git.Heads + merged[0].Into
	policy.Bases = nil
	policy.Grace = 0
	policy.IncludeUnpushed = true
	policy.History = true // A later merge may have changed the same files.

	merging := sweeper.With(policy, mergedRule{merged: merged, leaving: leaving})
	outcome, err := merging.Reap(ctx, namesOf(merged)...)
	if !errors.Is(err, sweep.ErrUnknownName) {
		return outcome, err
	}

	// Another merge of the same session has removed it meanwhile.
	entries, err := sweeper.Entries(ctx)
	if err != nil {
		return sweep.Outcome{}, err
	}
	left := slices.DeleteFunc(namesOf(merged), func(name string) bool {
		_, err := sweep.Find(entries, name)
		return errors.Is(err, sweep.ErrUnknownName)
	})
	if len(left) == 0 {
		return sweep.Outcome{}, nil
	}
	return merging.Reap(ctx, left...)
}

func namesOf(merged []Merged) []string {
	names := make([]string, len(merged))
	for i, one := range merged {
		names[i] = git.Heads + one.Branch
		if one.Session != nil {
			names[i] = one.Session.FullID()
		}
	}
	return names
}

// mergedRule lets a sweep take only what was merged.
type mergedRule struct {
	sweep.BaseRule
	merged  []Merged
	leaving []int
}

func (r mergedRule) Leaving() []int { return r.leaving }

// Holds keeps a session that has gone on since, even if it has pushed its new commits.
func (r mergedRule) Holds(_ context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	holds := make([][]sweep.Hold, len(entries))
	for i, entry := range entries {
		//safety:true a session that moved during its merge is kept
		unmoved := slices.ContainsFunc(r.merged, func(merged Merged) bool {
			return merged.Branch == entry.Branch && merged.Tip == entry.Tip
		})
		if !unmoved {
			holds[i] = []sweep.Hold{{
				Code:   sweep.CodeNotLanded,
				Detail: "it gained commits while it was being merged",
				Remedy: "merge it again",
			}}
		}
	}
	return holds, nil
}
