package app

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// hintAtUpstream is for a fork that is its own base. It tells of the kept work that has landed upstream.
// The hint is only a help, so a failure leaves it out.
func (c *cleaning) hintAtUpstream(ctx context.Context, outcome sweep.Outcome) {
	repo := c.manager.Repo
	config, err := repo.Config(ctx)
	if err != nil || len(c.Bases) > 0 || !slices.Contains(config.Remotes(), git.ForkSource) {
		return
	}
	refs, err := repo.Refs(ctx, git.Remotes)
	upstream := git.DefaultOn(config, refs, git.ForkSource)
	if err != nil || upstream.ID == "" || upstream.Name() == outcome.Base {
		return
	}
	var tips []string
	for _, entry := range outcome.Kept {
		if entry.Landed.Verdict == landed.NotLanded && !entry.Empty {
			tips = append(tips, entry.Landed.Tip)
		}
	}
	results, _ := landed.Check(ctx, repo.CommonDir, upstream.ID, tips)
	proved := slices.DeleteFunc(results, func(result landed.Result) bool { return !result.Verdict.Proved() })
	if len(proved) > 0 {
		c.hint("%s is not a base, and has the work of %s. To count it: git shepherd clean --base %s --base %s",
			upstream.Name(), display.Count(len(proved), "kept item"),
			display.Quote(upstream.Name()), display.Quote(outcome.Base))
	}
}
