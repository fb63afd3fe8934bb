package update

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/move"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// addToTrash writes down where a session stands, before it moves to another tip.
func (b *batch) addToTrash(ctx context.Context, e sweep.Entry, to string) error {
	book := b.Manager.Ledger
	stack, err := b.Manager.StackOf(e.Session.ID)
	if err != nil {
		return err
	}
	if b.trash.ID == "" {
		earlier, err := book.Runs(ctx, "")
		if err != nil {
			return err
		}
		b.trash = book.NewRun("update", "", earlier)
	}
	longer := b.trash
	longer.Items = append(slices.Clone(b.trash.Items), ledger.Item{
		Branch:  e.Branch,
		Tip:     e.Tip,
		Session: e.Session.ID,
		Name:    e.Session.Name,
		Moved: &ledger.Move{
			To:           to,
			Start:        e.Session.Start,
			Fork:         stack.Fork,
			Parent:       stack.Parent,
			ParentOpened: stack.Opened,
		},
	})
	if err := book.SaveRun(ctx, &longer); err != nil {
		return err
	}
	b.trash = longer
	return nil
}

// dropLastFromTrash takes back addToTrash, for a session that has not moved after all.
func (b *batch) dropLastFromTrash(ctx context.Context) error {
	b.trash.Items = b.trash.Items[:len(b.trash.Items)-1]
	return b.Manager.Ledger.SaveRun(ctx, &b.trash)
}

// UndoRule returns the rule through which the sweep's Undo takes an update back.
func (u Updater) UndoRule() sweep.Rule { return undoRule{updater: u} }

var _ sweep.MoveRule = undoRule{}

type undoRule struct {
	sweep.BaseRule
	updater Updater
}

// MoveBack returns a session to where it was before an update, by the same guarded move.
// It runs under the sweep's lock.
func (r undoRule) MoveBack(ctx context.Context, item ledger.Item) error {
	err := r.updater.moveBack(ctx, item)
	if refusal, refused := errors.AsType[*move.Refusal](err); refused && refusal.Remedy != "" {
		return fmt.Errorf("%w; %s, and undo again", err, refusal.Remedy)
	}
	return err
}

func (u Updater) moveBack(ctx context.Context, item ledger.Item) error {
	m := u.Manager
	keepBoth := "`git branch NAME " + git.Short(item.Tip) + "` gives you its commits from before the update"
	worktrees, err := m.Repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(worktrees, func(tree git.Worktree) bool {
		return tree.Session == item.Session && tree.Branch == item.Branch
	})
	if i < 0 {
		return fmt.Errorf("session %s has gone, or has left its branch; %s", item.Session, keepBoth)
	}
	tree := worktrees[i]
	if err := Recover(ctx, m, tree); err != nil {
		return err
	}
	switch tree.Head {
	case item.Tip:
		return nil // The update was killed before it moved anything.
	case item.Moved.To:
	default:
		return fmt.Errorf("its branch has moved since the update; %s", keepBoth)
	}
	found, err := m.Find(ctx, item.Session)
	if err != nil {
		return err
	}
	// The update itself may have stopped a file such as .env being ignored, and no move overwrites one.
	const allowed = sweep.CodeUntracked
	if err := u.checkIdleAndClean(ctx, found[0], allowed); err != nil {
		return err
	}
	before := position{
		Tip:   item.Tip,
		Start: item.Moved.Start,
		Stack: session.Stack{Parent: item.Moved.Parent, Opened: item.Moved.ParentOpened, Fork: item.Moved.Fork},
	}
	_, err = u.moveTo(ctx, found[0], tree, before, git.RebaseAction+": undo", allowed)
	return err
}
