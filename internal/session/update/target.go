package update

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// target says where a session's commits go, and which are its own.
type target struct {
	onto, name string
	// fork is the last commit that is not the session's own, or "" if onto's history tells that.
	fork string
	// orphans are the commits, newest first, that it took from its parent and the parent gave up. It keeps them.
	orphans []string
	// stack is what the session is built on afterwards.
	stack session.Stack
}

// revisions selects the commits that a rebase of tip replays.
func (t target) revisions(tip string) []string {
	if t.fork == "" {
		return []string{tip, "^" + t.onto}
	}
	return []string{tip, "^" + t.onto, "^" + t.fork}
}

func (b *batch) targetOf(ctx context.Context, e sweep.Entry) (t target, err error) {
	stack, err := b.Manager.StackOf(e.Session.ID)
	if err != nil {
		return t, err
	}
	parent := b.sessions[stack.Parent]
	if parent != nil && (parent.Session.Opened != stack.Opened || parent.Tip == "") {
		parent = nil
	}
	if parent != nil && !hasLanded(*parent) {
		t = target{onto: parent.Tip, name: "session " + stack.Parent, stack: stack}
		t.stack.Fork = parent.Tip
		t.fork, t.orphans, err = b.forkFrom(ctx, e.Tip, parent.Tip, parent.Branch, stack.Fork)
		return t, err
	}
	t = target{onto: e.BaseTip, name: e.Base}
	if parent != nil && parent.BaseTip == e.BaseTip && provedByContent(parent.Landed) {
		t.fork, t.orphans, err = b.forkFrom(ctx, e.Tip, parent.Tip, parent.Branch, stack.Fork)
		return t, err
	}
	reapedTip, err := b.landedFromTrash(ctx, stack, e.BaseTip)
	if err != nil {
		return t, err
	}
	if reapedTip != "" {
		t.fork, t.orphans, err = b.forkFrom(ctx, e.Tip, reapedTip, "", stack.Fork)
		return t, err
	}
	// Without a parent that has landed, only commits that are proved to have are dropped.
	part, stranded, err := landed.Stranded(ctx, b.Manager.Repo.CommonDir, e.BaseTip, e.Tip)
	if stranded > 0 && part.Verdict.Proved() {
		t.fork = part.Tip
	}
	return t, err
}

// hasLanded leaves out a session that is in the base's history only because it did nothing.
func hasLanded(e sweep.Entry) bool { return e.Landed.Verdict.Proved() && !e.Empty }

// provedByContent leaves out an ancestor, which a parent that was reset to the base is too.
func provedByContent(r landed.Result) bool { return r.Verdict.Proved() && r.Proof != landed.ByAncestor }

// landedFromTrash returns the last tip of a parent that was reaped, if it is in the base.
func (u Updater) landedFromTrash(ctx context.Context, stack session.Stack, base string) (string, error) {
	if stack.Parent == "" {
		return "", nil
	}
	runs, err := u.Manager.Ledger.Runs(ctx, "")
	if err != nil {
		return "", err
	}
	for _, run := range slices.Backward(runs) {
		i := slices.IndexFunc(run.Items, func(item ledger.Item) bool {
			return item.Opened == stack.Opened && item.Tip != ""
		})
		if i < 0 {
			continue
		}
		results, err := landed.Check(ctx, u.Manager.Repo.CommonDir, base, []string{run.Items[i].Tip})
		if err != nil || !provedByContent(results[0]) {
			return "", err
		}
		return results[0].Tip, nil
	}
	return "", nil
}
