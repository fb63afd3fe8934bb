package session

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Fork says where a stacked session's own work starts. The zero Fork means that the base's history tells.
type Fork struct {
	// Parent is the ID of the session that it is built on.
	Parent string
	// Commit is the last commit that it took from its parent.
	Commit string
	// Shared is the last of those that the parent still has. It is Commit, unless the parent was rewritten.
	Shared string
	// Landed reports that the base has the parent's work, though not its commits.
	Landed bool
	// Superseded reports that the base has the parent as it is now, but not all that was taken from it:
	// the parent was amended and then merged, or was reset to a later commit of the base.
	Superseded bool
}

// ForkOf finds what an entry has taken from its parent that the base's history lacks.
// A session whose parent was thrown away counts all of its commits as its own.
func (m *Manager) ForkOf(ctx context.Context, entry sweep.Entry, entries []sweep.Entry, base string) (Fork, error) {
	if entry.Session == nil || entry.Session.Foreign || entry.Tip == "" {
		return Fork{}, nil
	}
	stack, err := m.StackOf(entry.Session.ID)
	if err != nil || stack.Parent == "" {
		return Fork{}, err
	}
	parentTip, reaped, err := m.tipOfParent(ctx, stack, entries)
	if err != nil || parentTip == "" {
		return Fork{}, err
	}
	fork, err := m.forkFrom(ctx, entry.Tip, parentTip, stack)
	if err != nil || fork.Shared == "" {
		return Fork{}, err
	}
	results, err := landed.Check(ctx, m.Repo.CommonDir, base, []string{fork.Commit, parentTip})
	if err != nil || results[0].Proof == landed.ByAncestor {
		return Fork{}, err
	}
	// A parent that was reset to where it began is an ancestor too, and has landed nothing.
	wasReset := results[1].Proof == landed.ByAncestor && parentTip == fork.Shared
	parentLanded := results[1].Verdict.Proved() && !wasReset
	takenLanded := results[0].Verdict.Proved()
	fork.Landed = parentLanded || takenLanded
	fork.Superseded = parentLanded && !takenLanded && fork.Commit != fork.Shared
	if reaped && !fork.Landed {
		return Fork{}, nil
	}
	return fork, nil
}

// tipOfParent looks among the sessions, and then in the trash.
func (m *Manager) tipOfParent(
	ctx context.Context, stack Stack, entries []sweep.Entry,
) (tip string, reaped bool, err error) {
	for _, entry := range entries {
		if entry.Session != nil && entry.Session.ID == stack.Parent && entry.Session.Opened == stack.Opened {
			return entry.Tip, false, nil
		}
	}
	runs, err := m.Ledger.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			if item.Opened == stack.Opened && item.Moved == nil {
				return item.Tip, true, nil
			}
		}
	}
	return "", false, err
}

func (m *Manager) forkFrom(ctx context.Context, tip, parentTip string, stack Stack) (Fork, error) {
	shared, err := m.Repo.MergeBase(ctx, tip, parentTip)
	fork := Fork{Parent: stack.Parent, Commit: shared, Shared: shared}
	if err != nil || shared == "" || shared == stack.Fork {
		return fork, err
	}
	// An error means that gc took the recorded commit, so the session no longer has it.
	if has, _ := m.Repo.IsAncestor(ctx, stack.Fork, tip); !has {
		return fork, nil
	}
	parentHas, err := m.Repo.IsAncestor(ctx, stack.Fork, shared)
	if !parentHas {
		fork.Commit = stack.Fork
	}
	return fork, err
}
