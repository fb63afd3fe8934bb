package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// merge is one attempt to merge one entry. Its fields are filled in their order.
type merge struct {
	*Queue
	repo   *git.Repo
	config *git.Config
	entry  sweep.Entry
	// source is the worktree that has the entry's branch, or nil, and ignored lists its ignored files.
	source  *git.Worktree
	ignored []string
	base    base

	// commits are the entry's own, oldest first. There are none if the base has its work already.
	commits []git.Message
	// landedUpTo is the last of its commits whose content the base has in another form, or "".
	landedUpTo string
	// witness is the commit of the base that has all of its work already, or "".
	witness string

	// result is the commit that the base is to move to.
	result string
	// changedByHooks lists the files in which the result is not what merging gave.
	changedByHooks []string
	// checkout is the temporary worktree, once a hook or the check has needed it.
	checkout string
	pushed   bool
}

// base is the local branch that takes the work.
type base struct {
	branch string
	// tip is "" if so far only the remote has the branch.
	tip string
	// onto is the commit that the work goes on top of: tip, or the remote's if that is ahead.
	onto string
	// checkout is the worktree that has the branch, or nil.
	checkout *git.Worktree
	// remote is the same branch on the remote, as last fetched. Its Remote is "" if there is none.
	remote git.Base
	// diverged reports that each side has commits that the other lacks.
	diverged bool
}

func (q *Queue) read(ctx context.Context, entry sweep.Entry) (*merge, error) {
	if entry.Session != nil && entry.Session.Foreign {
		return nil, unsuitable("it belongs to a clone on "+entry.Session.Host, "merge it there")
	}
	m := &merge{Queue: q, repo: q.Manager.Repo, entry: entry}
	asked := q.Manager.Sweeper.Policy.Base
	var refs git.Refs
	var named git.Base
	var worktrees []git.Worktree
	var reading errgroup.Group
	reading.Go(func() (err error) {
		m.config, refs, named, err = m.repo.Survey(ctx, asked)
		return err
	})
	reading.Go(func() (err error) {
		worktrees, err = m.repo.Worktrees(ctx)
		return err
	})
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	removeAbandonedCheckouts(worktrees)

	m.entry.Tip = refs.Get(git.Heads + entry.Branch).ID
	if m.entry.Tip == "" {
		return nil, unsuitable("it has no branch", "see `git shepherd why "+m.quotedName()+"`")
	}
	if asked == "" && entry.Session != nil && entry.Session.BasePinned {
		named = git.PinnedBase(m.config, refs, entry.Session.Base, named)
	}
	if err := m.readBase(ctx, named, refs); err != nil {
		return nil, err
	}
	if err := m.findBaseCheckout(ctx, worktrees); err != nil {
		return nil, err
	}
	return m, m.refuseUncommitted(ctx, worktrees)
}

func unsuitable(detail, remedy string) *Stop {
	return &Stop{Reason: Unsuitable, Detail: detail, Remedy: remedy}
}

// quotedName is what to type to mean the entry.
func (m *merge) quotedName() string { return display.Quote(m.entry.Name()) }

func (m *merge) readBase(ctx context.Context, named git.Base, refs git.Refs) error {
	switch named.Branch {
	case "":
		return unsuitable("its base, "+named.Name()+", is no branch", "name a branch as the base")
	case m.entry.Branch:
		return unsuitable("it is the base itself", "name a session from `git shepherd list`")
	}
	b := &m.base
	b.branch = named.Branch
	b.tip = refs.Get(git.Heads + b.branch).ID
	b.remote = m.remoteSideOf(named, refs)
	if err := m.checkPushTarget(); err != nil {
		return err
	}
	b.onto = cmp.Or(b.tip, b.remote.ID)
	if b.remote.ID == "" || b.remote.ID == b.onto {
		return nil
	}
	// A session starts from the remote's side. On a local side that lags, a squash would swallow the commits between.
	common, err := m.repo.MergeBase(ctx, b.tip, b.remote.ID)
	//safety:false a base that lags follows the remote first
	if common == b.tip {
		b.onto = b.remote.ID
	}
	b.diverged = common != b.tip && common != b.remote.ID
	return err
}

// checkPushTarget refuses to guess where the base's remote is not the one that `git push` would choose.
func (m *merge) checkPushTarget() error {
	if !m.Push {
		return nil
	}
	branch := m.base.branch
	remote := m.base.remote
	if remote.Remote == "" {
		return display.Errorf("%s has no remote to push to; add one, or leave out %s", branch, display.Option("push"))
	}
	usual := cmp.Or(m.config.Get("branch."+branch+".pushremote"), m.config.Get("remote.pushdefault"), remote.Remote)
	if usual != remote.Remote && m.Manager.Sweeper.Policy.Base != remote.Name() {
		return display.Errorf("git pushes %s to %s, but the base is %s; to push there, give %s %[3]s, "+
			"or else leave out %[5]s", branch, usual, remote.Name(), display.Option("base"), display.Option("push"))
	}
	return nil
}

// remoteSideOf returns the base as its remote has it. The ID is "" if the branch was never fetched from there.
func (m *merge) remoteSideOf(named git.Base, refs git.Refs) git.Base {
	if named.Remote != "" {
		return named
	}
	remote, branch := m.config.Upstream(named.Branch)
	if remote == "" || remote == "." {
		remote = m.config.UsualRemote()
		branch = named.Branch
	}
	if remote == "" {
		return git.Base{}
	}
	ref := git.Remotes + remote + "/" + branch
	return git.Base{Ref: ref, ID: refs.Get(ref).ID, Remote: remote, Branch: branch}
}

func (m *merge) findBaseCheckout(ctx context.Context, worktrees []git.Worktree) error {
	branch := m.base.branch
	for _, tree := range worktrees {
		if !slices.Contains(tree.Branches(), branch) {
			continue
		}
		busy := &Stop{Reason: BaseBusy}
		operation := m.repo.Operation(ctx, tree)
		switch {
		case !files.Exists(tree.Path):
			busy.Detail = fmt.Sprintf("%s is checked out in %s, which is missing", branch, tree.Path)
			busy.Remedy = "bring that folder back, or run `git worktree prune`"
		//safety:false a base in the middle of an operation is not moved
		case operation != "":
			busy.Detail = fmt.Sprintf("a %s of %s is in progress in %s", operation, branch, tree.Path)
			busy.Remedy = "finish or abort it, and merge again"
		case m.base.checkout != nil:
			busy.Detail = fmt.Sprintf("%s is checked out in both %s and %s", branch, m.base.checkout.Path, tree.Path)
			busy.Remedy = "switch one of them to another branch"
		default:
			m.base.checkout = &tree
			continue
		}
		return busy
	}
	return nil
}

// refuseUncommitted stops an entry whose worktree has work that its branch lacks.
func (m *merge) refuseUncommitted(ctx context.Context, worktrees []git.Worktree) error {
	i := slices.IndexFunc(worktrees, func(tree git.Worktree) bool {
		return tree.Path == m.entry.Worktree || slices.Contains(tree.Branches(), m.entry.Branch)
	})
	if i < 0 || !files.Exists(worktrees[i].Path) {
		return nil
	}
	tree := worktrees[i]
	m.source = &tree
	if operation := m.repo.Operation(ctx, tree); operation != "" {
		return &Stop{
			Reason: Uncommitted,
			Detail: fmt.Sprintf("a %s is in progress in its worktree", operation),
			Remedy: "finish or abort it, and merge again",
		}
	}
	if tree.Branch != m.entry.Branch && !tree.Main {
		return &Stop{
			Reason: Uncommitted,
			Detail: "its worktree has left the branch " + m.entry.Branch,
			Remedy: "put the work that is there on a branch, and merge again",
		}
	}
	if tree.Branch != m.entry.Branch {
		m.source = nil // The main checkout has gone on to other work.
		return nil
	}
	status, err := m.repo.Status(ctx, tree.Path)
	if err != nil {
		return err
	}
	m.ignored = status.Ignored
	isClutter := func(_, name string) bool { return git.IsFileManagers(name) }
	status, err = m.repo.IgnoreClutter(ctx, tree.Path, status, isClutter)
	if err != nil {
		return err
	}
	paths := slices.Concat(status.Changed, status.Untracked)
	//safety:false uncommitted work stops a merge
	if len(paths) > 0 {
		return &Stop{
			Reason: Uncommitted,
			Detail: "it has work that is not committed",
			Remedy: "commit or remove that in " + tree.Path + ", and merge again",
			Paths:  paths,
		}
	}
	return nil
}
