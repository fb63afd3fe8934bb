package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// land pushes the result, and then moves the local base to it. In that order, a refusal leaves all as it was.
func (m *merge) land(ctx context.Context) error {
	if m.Push && m.result != m.base.remote.ID {
		if err := m.push(ctx); err != nil {
			return err
		}
	}
	if m.result == m.base.tip {
		return nil
	}
	if err := context.Cause(ctx); err != nil && !m.pushed {
		return err
	}
	err := m.moveBase(context.WithoutCancel(ctx))
	if err != nil && m.pushed {
		if tip, _ := m.repo.Resolve(ctx, git.Heads+m.base.branch); tip == m.result {
			return nil // In a mirror, the push itself moves the local branch.
		}
		// Beginning again would make a second commit for the same work.
		return &Stop{
			Reason: BaseBusy,
			Detail: fmt.Sprintf("%s has its work now, but %s could not follow: %v",
				m.base.remote.Name(), m.base.branch, err),
			Remedy: "run `git pull --rebase` on " + display.Quote(m.base.branch) +
				", and merge again to remove the session",
		}
	}
	return err
}

func (m *merge) push(ctx context.Context) error {
	// What is pushed cannot be taken back, so all that would stop the local base is looked for first.
	if err := m.refuseFilesInTheWay(ctx); err != nil {
		return err
	}
	if err := m.confirmBaseUnmoved(ctx); err != nil {
		return err
	}
	remote := m.base.remote
	m.Progress("pushing to " + remote.Remote)
	dir, err := m.dirToPushFrom(ctx)
	if err != nil {
		return err
	}
	err = m.repo.PushCommit(ctx, dir, remote.Remote, m.result, remote.Branch)
	//safety:false a refused push stops a merge
	if _, refused := errors.AsType[*git.Error](err); refused {
		return &Stop{
			Reason: PushRefused,
			Detail: "the push to " + remote.Name() + " failed",
			Remedy: "if the remote has moved, fetch and merge again; if it takes only pull requests, open one",
			Output: lastLines(git.Stderr(err)),
		}
	}
	m.pushed = err == nil
	return err
}

// dirToPushFrom prefers the base's checkout. But only the session's worktree has the commits that
// were made in its submodules, which push.recurseSubmodules must see.
func (m *merge) dirToPushFrom(ctx context.Context) (string, error) {
	if m.source == nil {
		return m.someCheckout(), nil
	}
	changes, err := m.repo.TreeChanges(ctx, m.source.Path, m.base.onto, m.result)
	if slices.ContainsFunc(changes, func(change git.TreeChange) bool { return change.NewMode == git.ModeSubmodule }) {
		return m.source.Path, nil
	}
	return m.someCheckout(), err
}

// confirmBaseUnmoved returns errBaseMoved unless the base is at the same commit, and checked out in the same place.
func (m *merge) confirmBaseUnmoved(ctx context.Context) error {
	worktrees, err := m.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	before := m.base.checkout
	m.base.checkout = nil
	if err := m.findBaseCheckout(ctx, worktrees); err != nil {
		return err
	}
	now := m.base.checkout
	if now == nil {
		tip, err := m.repo.Resolve(ctx, git.Heads+m.base.branch)
		if err == nil && (before != nil || tip != m.base.tip) {
			return errBaseMoved
		}
		return err
	}
	//safety:false a base that has moved is merged into afresh
	if before == nil || now.Path != before.Path || now.Head != m.base.tip {
		return errBaseMoved
	}
	return nil
}

func (m *merge) moveBase(ctx context.Context) error {
	written, err := m.overwriteOfBase(ctx)
	if err != nil {
		return err
	}
	// Git itself refuses to overwrite any other file, which saves looking for those first.
	if len(written.hiddenEdits(ctx)) > 0 || len(written.replacedSubmodules()) > 0 {
		if err := m.refuseFilesInTheWay(ctx); err != nil {
			return err
		}
	}
	if err := m.confirmBaseUnmoved(ctx); err != nil {
		return err
	}
	ref := git.Heads + m.base.branch
	reason := reflogMessage(Work{Name: m.entry.Name(), Tip: m.entry.Tip}, m.base.onto)
	if m.base.checkout == nil {
		err = m.repo.MoveBranch(ctx, reason, git.RefUpdate{Name: ref, Old: m.base.tip, New: m.result})
	} else {
		err = m.repo.FastForwardIn(ctx, m.base.checkout.Path, m.result, reason)
	}
	if err != nil {
		return m.explainFailedMove(ctx, written, err)
	}
	if m.base.tip == "" {
		_ = m.repo.TrackUpstream(ctx, m.base.branch, m.base.remote.Ref) // The merge stands without it.
	}
	return nil
}

// explainFailedMove looks at what git left. It returns nil if the base did move, and only the answer was lost.
func (m *merge) explainFailedMove(ctx context.Context, written *overwrite, failure error) error {
	tip, err := m.repo.Resolve(ctx, git.Heads+m.base.branch)
	switch {
	case err != nil:
		return errors.Join(failure, err)
	case tip == m.result:
		return nil
	case tip != m.base.tip:
		return errBaseMoved
	case m.base.checkout == nil:
		return failure
	}
	begun, err := m.repo.TakeBackCheckout(ctx, *m.base.checkout, m.result)
	//safety:false half a checkout is taken back
	if err == nil && !begun {
		begun, err = written.takeBackPart(ctx)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%w; part of the merge may be left in %s, so look at `git status` there: %w",
			failure, written.dir, err)
	case begun:
		if left := written.notPutBack(ctx); len(left) > 0 {
			return fmt.Errorf("%s has not moved, but git may have half written %s in %s, "+
				"so look at that before you commit there: %w",
				m.base.branch, display.Few(left, 3), written.dir, failure)
		}
		return fmt.Errorf("%s has not moved, and its files were put back: %w", m.base.branch, failure)
	}
	if stop, ok := errors.AsType[*Stop](m.refuseFilesInTheWay(ctx)); ok {
		return stop
	}
	return failure
}

func (m *merge) merged() Merged {
	home := m.repo.Root
	if m.base.checkout != nil {
		home = m.base.checkout.Path
	}
	return Merged{
		Entry:   m.entry,
		Into:    m.base.branch,
		Commit:  cmp.Or(m.witness, m.result),
		Already: m.witness != "",
		Remote:  m.base.remote.Remote,
		Pushed:  m.pushed || m.result == m.base.remote.ID,
		Home:    home,

		ChangedByHooks: m.changedByHooks,
	}
}
