package queue

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// makeResult makes the commit that the base is to move to.
func (m *merge) makeResult(ctx context.Context) error {
	switch {
	case m.witness != "":
		m.result = m.base.onto
		return nil
	case m.Rebase:
		return m.rebase(ctx)
	}
	return m.squash(ctx)
}

func (m *merge) squash(ctx context.Context) error {
	tree, err := m.mergedTree(ctx)
	if err != nil {
		return err
	}
	changed, err := m.repo.ChangedPaths(ctx, m.base.onto, tree)
	if err != nil {
		return err
	}
	if len(changed) == 0 {
		return m.stopEmpty("merging it would change nothing in " + m.base.branch)
	}
	commit := squashed(m.commits, m.Message)
	commit.Tree = tree
	commit.Parent = m.base.onto
	if m.repo.MayHaveCommitHooks(m.config) {
		return m.commitWithHooks(ctx, commit)
	}
	m.result, err = m.repo.CommitTree(ctx, m.config, commit)
	return commitRefusal(err)
}

// mergedTree returns a name for the tree that merging the tip into the base gives.
func (m *merge) mergedTree(ctx context.Context) (tree string, err error) {
	if m.isOnTopOfBase() {
		return m.entry.Tip + "^{tree}", nil
	}
	pair := git.MergePair{Ours: m.base.onto, Theirs: m.entry.Tip}
	if m.landedUpTo != "" {
		pair.Ours, err = m.repo.StandInCommit(ctx, m.base.onto, m.landedUpTo)
		if err != nil {
			return "", err
		}
	}
	merged := m.repo.MergeTrees(ctx, m.someCheckout(), []git.MergePair{pair})[0]
	if merged.Err != nil {
		return "", merged.Err
	}
	//safety:false a conflict stops a merge
	if !merged.Clean {
		return "", m.stopAtConflict(merged.Conflicts)
	}
	return merged.Tree, nil
}

// someCheckout returns a worktree whose attributes and hooks can stand for the project's, or "".
func (m *merge) someCheckout() string {
	switch {
	case m.base.checkout != nil:
		return m.base.checkout.Path
	case m.source != nil:
		return m.source.Path
	}
	return ""
}

func (m *merge) stopAtConflict(paths []string) *Stop {
	onto := m.ontoName()
	command := "git rebase " + display.Quote(onto)
	if m.landedUpTo != "" {
		command = "git rebase --onto " + display.Quote(onto) + " " + git.Short(m.landedUpTo)
	}
	return &Stop{
		Reason: Conflict,
		Detail: "it conflicts with " + onto,
		Remedy: "run `" + command + "` " + m.whereToRebase() + ", resolve the conflicts, and merge again",
		Paths:  paths,
	}
}

// ontoName names the commit that the work goes on top of.
func (m *merge) ontoName() string {
	if m.base.onto != m.base.tip {
		return m.base.remote.Name()
	}
	return m.base.branch
}

func (m *merge) whereToRebase() string {
	if m.source != nil {
		return "in " + m.source.Path
	}
	return "on " + display.Quote(m.entry.Branch)
}

// commitRefusal turns the failure of a git that was making a commit into a stop.
// A hook or the signing may be at fault.
func commitRefusal(err error) error {
	if _, fromGit := errors.AsType[*git.Error](err); !fromGit {
		return err
	}
	return &Stop{
		Reason: CommitRefused,
		Detail: "git did not make the commit",
		Remedy: "mend what git, a hook or the signing complains of, and merge again",
		Output: lastLines(git.Stderr(err)),
	}
}

func (m *merge) rebase(ctx context.Context) error {
	hasMerges := slices.ContainsFunc(m.commits, isMerge)
	if m.isOnTopOfBase() && !hasMerges {
		m.result = m.entry.Tip
		return nil
	}
	if hasMerges {
		lossy, err := m.repo.MergesWithChanges(ctx, m.ownRevisions()...)
		if err != nil {
			return err
		}
		//safety:false a rebase drops no merge that has changes of its own
		if lossy {
			return unsuitable("it has a merge commit with changes of its own, which a rebase would drop",
				"squash it instead")
		}
	}
	dir := m.someCheckout()
	if dir == "" {
		if err := m.checkOut(ctx, m.base.onto, m.base.onto); err != nil {
			return err
		}
		dir = m.checkout
	}
	if err := m.repo.AskPreRebase(ctx, dir, m.base.onto); err != nil {
		return commitRefusal(err)
	}
	replayed, err := m.repo.Replay(ctx, git.ReplayRequest{Dir: dir, Revisions: m.ownRevisions(), Onto: m.base.onto})
	switch {
	case err != nil:
		return commitRefusal(err)
	case replayed.Tip == "":
		return m.stopAtConflict(replayed.Conflicts)
	case replayed.Tip == m.base.onto:
		return m.stopEmpty("merging it would change nothing in " + m.base.branch)
	}
	m.result = replayed.Tip
	m.removeCheckout() // The check needs one whose HEAD is the result.
	return nil
}
