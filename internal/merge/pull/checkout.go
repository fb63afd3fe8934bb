package pull

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Checkout is a local branch that has a request's commits.
type Checkout struct {
	Branch  string
	Request ledger.PullRequest

	repo *git.Repo
	made bool
}

// CheckOut finds or makes a branch for a session on a request. It moves no branch that exists.
func CheckOut(ctx context.Context, m *session.Manager, number int) (*Checkout, error) {
	v, err := Look(ctx, m, nil)
	if err != nil {
		return nil, err
	}
	request, err := v.Number(ctx, number)
	if err != nil {
		return nil, err
	}
	if request.State == ledger.PullMerged {
		return nil, fmt.Errorf("#%d is already merged; leave out --pr to start from %s", number, v.Base.Name())
	}
	c := &Checkout{Request: request, repo: m.Repo}
	for _, c.Branch = range []string{request.Branch, fmt.Sprint("pr-", number)} {
		if !git.ValidBranchName(c.Branch) {
			continue
		}
		tip := v.refs.Get(git.Heads + c.Branch).ID
		if tip == "" {
			return c, c.make(ctx, v)
		}
		if has, err := m.Repo.IsAncestor(ctx, request.Head, tip); has || err != nil {
			return c, err
		}
	}
	return nil, fmt.Errorf("the branch %s exists, and lacks commits of #%d; update or rename it", c.Branch, number)
}

func (c *Checkout) make(ctx context.Context, v *View) error {
	if c.Request.Branch != "" && v.stale(c.Request.Branch) {
		if err := v.fetch(ctx); err != nil {
			return err
		}
	}
	if err := c.repo.UpdateRefs(ctx, fmt.Sprint("check out #", c.Request.Number), git.RefUpdate{Name: git.Heads + c.Branch, New: c.Request.Head}); err != nil {
		return err
	}
	c.made = true
	var err error
	if c.Request.Branch == "" {
		// No remote-tracking branch will ever show that a fork's commits were pushed.
		err = v.manager.Ledger.MarkPushed(ctx, c.Request.Head)
	} else {
		key := "branch." + c.Branch
		err = errors.Join(c.repo.SetConfig(ctx, key+".remote", v.Base.Remote), c.repo.SetConfig(ctx, key+".merge", git.Heads+c.Request.Branch))
	}
	if err != nil {
		err = errors.Join(err, c.Abandon(ctx))
	}
	return err
}

// Abandon removes a branch that CheckOut made, unless it has moved or a worktree has it. A nil Checkout has none.
func (c *Checkout) Abandon(ctx context.Context) error {
	if c == nil || !c.made {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if dir, err := c.repo.CheckedOutIn(ctx, c.Branch); err != nil || dir != "" {
		return err
	}
	if tip, err := c.repo.Resolve(ctx, git.Heads+c.Branch); err != nil || tip != c.Request.Head {
		return err
	}
	if err := c.repo.UpdateRefs(ctx, "abandon start", git.RefUpdate{Name: git.Heads + c.Branch, Old: c.Request.Head}); err != nil {
		return err
	}
	return c.repo.RemoveBranchSections(ctx, map[string]bool{c.Branch: true})
}
