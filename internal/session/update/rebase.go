package update

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// update rebases one session if nothing speaks against that, and fills in its result.
func (b *batch) update(ctx context.Context, r *Result) error {
	m := b.Manager
	tree, err := b.worktreeAt(ctx, r.Worktree)
	if err != nil {
		return err
	}
	if err := Recover(ctx, m, tree); err != nil {
		return err
	}
	if err := b.checkFit(ctx, r.Entry, tree); err != nil {
		return err
	}
	t, err := b.targetOf(ctx, r.Entry)
	if err != nil {
		return err
	}
	r.Onto = t.onto
	current, err := m.Repo.IsAncestor(ctx, t.onto, r.Tip)
	if err != nil {
		return err
	}
	defer b.noteLocalBase(ctx, r, t)
	if !current {
		return b.rebase(ctx, r, tree, t)
	}
	r.Status = Current
	r.Detail = "it has all of " + t.name
	if t.stack.Parent == "" {
		return nil
	}
	return m.SetStack(r.Session.ID, t.stack) // whatever it has beyond its parent is its own
}

// noteLocalBase points out a local base that is ahead of the one which a session now has all of.
// An update does not use it unasked, since its commits would then be pushed with the session's.
func (b *batch) noteLocalBase(ctx context.Context, r *Result, t target) {
	if r.Status != Current && r.Status != Updated {
		return
	}
	local, ahead := b.Manager.Repo.LocalSideAhead(ctx, t.name, t.onto)
	if ahead == 0 {
		return
	}
	if hasIt, err := b.Manager.Repo.IsAncestor(ctx, local.ID, r.Tip); hasIt || err != nil {
		return
	}
	r.Detail += "; your " + local.Branch + " is " + display.Count(ahead, "commit") + " ahead"
	if r.Remedy == "" {
		r.Remedy = "to build on that too, `git shepherd update --base " + display.Quote(local.Branch, r.Name()) + "`"
	}
}

func (u Updater) worktreeAt(ctx context.Context, dir string) (git.Worktree, error) {
	worktrees, err := u.Manager.Repo.Worktrees(ctx)
	if err != nil {
		return git.Worktree{}, err
	}
	i := slices.IndexFunc(worktrees, func(tree git.Worktree) bool { return tree.Path == dir })
	if i < 0 {
		return git.Worktree{}, errors.New("its worktree has gone")
	}
	return worktrees[i], nil
}

func (b *batch) rebase(ctx context.Context, r *Result, tree git.Worktree, t target) error {
	repo := b.Manager.Repo
	if err := b.checkIdleAndClean(ctx, r.Entry); err != nil {
		return err
	}
	if err := b.checkCommits(ctx, r.Entry, t); err != nil {
		return err
	}
	if err := repo.AskPreRebase(ctx, tree.Path, t.onto); err != nil {
		return err
	}
	replayed, err := repo.Replay(ctx, git.ReplayRequest{Dir: tree.Path, Revisions: t.revisions(r.Tip), Onto: t.onto})
	if err != nil {
		return err
	}
	if len(replayed.Conflicts) > 0 {
		r.Status = Conflict
		r.Conflicts = replayed.Conflicts
		r.Detail = "left as it was; conflicts in " + display.Few(r.Conflicts, 5)
		r.Remedy = byHand(r, t)
		return nil
	}

	if err := b.addToTrash(ctx, r.Entry, replayed.Tip); err != nil {
		return err
	}
	after := position{Tip: replayed.Tip, Start: t.onto, Stack: t.stack}
	moved, err := b.moveTo(ctx, r.Entry, tree, after, git.RebaseAction+": onto "+t.name)
	ctx = context.WithoutCancel(ctx)
	if !moved {
		return errors.Join(err, b.dropLastFromTrash(ctx))
	}
	r.Tip = replayed.Tip
	r.Empty = r.Tip == t.onto
	r.Landed = landed.Result{Tip: r.Tip, Verdict: landed.NotLanded}
	if err != nil {
		return fmt.Errorf("its branch has moved, but: %w", err)
	}
	repo.AnnounceRebase(ctx, tree.Path, r.OldTip, replayed)
	return b.describe(ctx, r, t)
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

// describe fills in the result of a session that has moved.
func (u Updater) describe(ctx context.Context, r *Result, t target) error {
	own, err := u.Manager.Repo.Count(ctx, r.Tip, "^"+t.onto)
	if err != nil {
		return err
	}
	r.Status = Updated
	r.Detail = fmt.Sprintf("%s on %s (was %s)", display.Count(own, "commit"), t.name, git.Short(r.OldTip))
	if own == 0 {
		r.Detail = fmt.Sprintf("moved to %s (was %s)", t.name, git.Short(r.OldTip))
	}
	if len(t.orphans) > 0 {
		r.Detail += "; it keeps " + t.orphansNamed()
	}
	if remote, theirs := u.pushedTo(ctx, r); remote != "" {
		// A lease that named no commit would pass whatever a later fetch has seen.
		lease := "--force-with-lease=" + r.Branch + ":" + git.Short(theirs)
		r.Remedy = fmt.Sprintf("%s has the old commits; replace them with `git push %s %s`",
			remote, display.Quote(lease, remote), display.Refspec(r.Branch))
	}
	return nil
}

// pushedTo names a remote whose copy of the branch the new tip does not follow from, and that copy's tip.
func (u Updater) pushedTo(ctx context.Context, r *Result) (remote, tip string) {
	repo := u.Manager.Repo
	config, err := repo.Config(ctx)
	if err != nil {
		return "", ""
	}
	for _, remote := range config.Remotes() {
		theirs, _ := repo.Resolve(ctx, git.Remotes+remote+"/"+r.Branch)
		if theirs == "" {
			continue
		}
		// Commits that only the remote has must not be pushed over.
		hadThem, _ := repo.IsAncestor(ctx, theirs, r.OldTip)
		hasThem, _ := repo.IsAncestor(ctx, theirs, r.Tip)
		if hadThem && !hasThem {
			return remote, theirs
		}
	}
	return "", ""
}
