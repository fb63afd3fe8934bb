package update

import (
	"context"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/landed"
)

// forkFrom finds the last commit that tip took from its parent, and that the parent
// still has in some form. Those that the parent has given up are orphans, newest first.
// The parent's branch is "" once it has been reaped.
func (u Updater) forkFrom(
	ctx context.Context, tip, parentTip, parentBranch, recorded string,
) (fork string, orphans []string, err error) {
	shared, err := u.Manager.Repo.MergeBase(ctx, tip, parentTip)
	if err != nil {
		return "", nil, err
	}
	// An error here means that gc took the commit, so tip does not have it.
	if has, _ := u.Manager.Repo.IsAncestor(ctx, recorded, tip); !has {
		return shared, nil, nil
	}
	taken, err := u.Manager.Repo.FirstParents(ctx, recorded, parentTip)
	if err != nil || len(taken) == 0 {
		return shared, nil, err
	}
	versions, err := u.versionsOf(ctx, parentTip, parentBranch, recorded)
	if err != nil {
		return "", nil, err
	}
	fork = shared
	orphans = taken
	for _, version := range versions {
		results, err := landed.Check(ctx, u.Manager.Repo.CommonDir, version, orphans)
		if err != nil {
			return "", nil, err
		}
		if i := slices.IndexFunc(results, func(r landed.Result) bool { return r.Verdict.Proved() }); i >= 0 {
			fork = orphans[i]
			orphans = orphans[:i]
		}
	}
	return fork, orphans, nil
}

// versionsOf returns a branch's tip, and the earlier tips that it stands for: those
// that an amend or an update replaced with something that the branch still has.
// A reset, or a rebase by hand, may have dropped anything.
func (u Updater) versionsOf(ctx context.Context, tip, branch, since string) ([]string, error) {
	versions := []string{tip}
	if branch == "" {
		return versions, nil
	}
	logs, err := u.Manager.Repo.Reflogs(ctx, []string{git.Heads + branch})
	log := logs[git.Heads+branch]
	for i := 0; i+1 < len(log) && log[i].ID != since; i++ {
		if !strings.HasPrefix(log[i].Message, "commit (amend)") && !log[i].ByUpdate() {
			continue
		}
		results, err := landed.Check(ctx, u.Manager.Repo.CommonDir, versions[len(versions)-1], []string{log[i].ID})
		if err != nil {
			return nil, err
		}
		if results[0].Verdict.Proved() {
			versions = append(versions, log[i+1].ID)
		}
	}
	return versions, err
}
