package update

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// update decides one session's outcome, and rebases it if nothing speaks against that.
func (u updater) update(ctx context.Context, r *Result) error {
	worktrees, err := u.Repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Path == r.Worktree })
	if i < 0 {
		return errors.New("its worktree has gone")
	}
	tree := worktrees[i]
	if r.Outcome, r.Detail = Skipped, u.unfit(ctx, r.Entry, tree); r.Detail != "" {
		return nil
	}
	t, err := u.targetOf(ctx, r.Entry)
	if err != nil {
		return err
	}
	r.Onto = t.onto
	if current, err := u.Repo.IsAncestor(ctx, t.onto, r.Tip); current || err != nil {
		r.Outcome, r.Detail = Current, "it has all of "+t.name
		if err == nil && t.stack.Parent != "" {
			err = u.SetStack(r.Session.ID, t.stack) // whatever it has beyond its parent is its own
		}
		return err
	}
	for _, check := range []func(context.Context, *Result, target) (string, error){u.busy, u.filesAtRisk, u.commitsAtRisk} {
		if r.Detail, err = check(ctx, r, t); r.Detail != "" || err != nil {
			return err
		}
	}
	if r.Conflicts, err = u.Repo.Rebase(ctx, tree, t.onto, t.fork); err != nil {
		return err
	}
	if len(r.Conflicts) > 0 {
		r.Outcome, r.Detail, r.Remedy = Conflict, "left as it was; conflicts in "+display.Few(r.Conflicts, 5), byHand(r, t)
		return nil
	}
	return u.record(context.WithoutCancel(ctx), r, t)
}

func byHand(r *Result, t target) string {
	command := "git rebase --reapply-cherry-picks " + git.Short(t.onto)
	if t.fork != "" {
		command = "git rebase --reapply-cherry-picks --onto " + git.Short(t.onto) + " " + git.Short(t.fork)
	}
	remedy := fmt.Sprintf("to resolve that, `git shepherd exec %s -- %s`", r.Name(), command)
	if len(t.orphans) > 0 {
		remedy += fmt.Sprintf("; end it with %s instead to drop %s", git.Short(t.orphans[0]), t.orphansNamed())
	}
	return remedy
}

func (t target) orphansNamed() string {
	var short []string
	for _, id := range t.orphans {
		short = append(short, git.Short(id))
	}
	return display.Few(short, 5) + ", which its parent no longer has"
}

// record brings the ledger in line with a branch that was rebased.
func (u updater) record(ctx context.Context, r *Result, t target) (err error) {
	if r.Tip, err = u.Repo.Resolve(ctx, git.Heads+r.Branch); err != nil {
		return err
	}
	own, err := u.Repo.Count(ctx, r.Tip, "^"+t.onto)
	if err != nil {
		return err
	}
	r.Outcome, r.Detail = Updated, fmt.Sprintf("%s on %s (was %s)", display.Count(own, "commit"), t.name, git.Short(r.OldTip))
	if own == 0 {
		r.Detail = fmt.Sprintf("moved to %s (was %s)", t.name, git.Short(r.OldTip))
	}
	if len(t.orphans) > 0 {
		r.Detail += "; it keeps " + t.orphansNamed()
	}
	if remote := u.pushedTo(ctx, r); remote != "" {
		r.Remedy = fmt.Sprintf("%s has the old commits; replace them with `git push --force-with-lease %s`", remote, display.Quote(remote, r.Branch))
	}
	// With its start left behind, a session that did nothing would look merged.
	r.Empty, r.Landed = own == 0, landed.Result{Tip: r.Tip, Verdict: landed.NotLanded}
	s, err := u.Ledger.Update(ctx, r.Session.ID, "update", func(lease *ledger.Lease) bool { lease.Start = t.onto; return true })
	if err == nil && r.Released {
		s.Released = r.Session.Released
		_, err = u.Ledger.Release(ctx, s, r.Tip) // the same work is still finished
	}
	return errors.Join(err, u.SetStack(r.Session.ID, t.stack))
}

// pushedTo names a remote whose copy of the branch the new tip does not follow from.
func (u updater) pushedTo(ctx context.Context, r *Result) string {
	config, err := u.Repo.Config(ctx)
	if err != nil {
		return ""
	}
	for _, remote := range config.Remotes() {
		if theirs, _ := u.Repo.Resolve(ctx, git.Remotes+remote+"/"+r.Branch); theirs != "" {
			// Commits that only the remote has must not be pushed over.
			ours, _ := u.Repo.IsAncestor(ctx, theirs, r.OldTip)
			if follows, _ := u.Repo.IsAncestor(ctx, theirs, r.Tip); ours && !follows {
				return remote
			}
		}
	}
	return ""
}
