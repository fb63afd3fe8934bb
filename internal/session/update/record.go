package update

import (
	"context"
	"encoding/json"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/move"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// position is where a session stands: its tip, and what the ledger says that it is built on.
type position struct {
	Tip   string        `json:"tip"`
	Start string        `json:"start"`
	Stack session.Stack `json:"stack"`
}

// note is what a move's journal keeps for record.
type note struct {
	Session string   `json:"session"`
	OldTip  string   `json:"old_tip"`
	After   position `json:"after"`
}

// moveTo takes a session's worktree, branch and lease to a position, and reports whether the branch has moved.
// Allowed lists the holds that do not stop it.
func (u Updater) moveTo(
	ctx context.Context, e sweep.Entry, tree git.Worktree, after position, reason string, allowed ...sweep.Code,
) (bool, error) {
	encoded, err := json.Marshal(note{Session: e.Session.ID, OldTip: tree.Head, After: after})
	if err != nil {
		return false, err
	}
	check := func() error {
		now, err := u.worktreeAt(ctx, tree.Path)
		if err != nil {
			return err
		}
		if now.Branch != tree.Branch || now.Head != tree.Head {
			return skip("it has just moved")
		}
		return u.checkIdleAndClean(ctx, e, allowed...)
	}
	request := move.Request{
		Worktree: tree,
		To:       after.Tip,
		Reason:   reason,
		Fetch:    !u.Offline,
		Check:    check,
		Note:     encoded,
	}
	return move.Do(ctx, u.Manager.Repo, request, recorder(u.Manager))
}

// CutShort reports that an update of the worktree is under way, or was killed.
func CutShort(tree git.Worktree) bool { return move.CutShort(tree) }

// Recover completes or rolls back such an update, if there is one. Its caller holds the sweep's lock.
func Recover(ctx context.Context, m *session.Manager, tree git.Worktree) error {
	return move.Recover(ctx, m.Repo, tree, recorder(m))
}

func recorder(m *session.Manager) move.Record {
	return func(ctx context.Context, encoded json.RawMessage) error {
		var n note
		if err := json.Unmarshal(encoded, &n); err != nil {
			return err
		}
		return record(ctx, m, n)
	}
}

// record brings the ledger in line with a branch that has moved. It renews no lease: an update is no sign of work.
func record(ctx context.Context, m *session.Manager, n note) error {
	// With its start left behind, a session that did nothing would look merged.
	_, err := m.Ledger.Update(ctx, n.Session, "update", func(lease *ledger.Lease) bool {
		changed := lease.Start != n.After.Start
		lease.Start = n.After.Start
		return changed
	})
	if err != nil {
		return err
	}
	s, err := m.Ledger.Session(ctx, n.Session)
	if err != nil {
		return err
	}
	if s.Released != nil && s.Released.Tip == n.OldTip {
		// The same work is still finished.
		if _, err := m.Ledger.Release(ctx, s, n.After.Tip); err != nil {
			return err
		}
	}
	return m.SetStack(n.Session, n.After.Stack)
}
