package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// RebaseAction starts the reflog messages of Rebase.
const RebaseAction = "rebase by shepherd"

// Rebase replays the commits of w's branch that neither onto nor fork has, on
// top of onto. Fork may be empty. If it stops, the branch and the files are put
// back, and the paths that conflicted are returned; with none, it is an error.
// A commit is replayed even if onto once had the same patch, which may have been reverted.
func (r *Repo) Rebase(ctx context.Context, w Worktree, onto, fork string) (conflicts []string, err error) {
	ctx = context.WithoutCancel(ctx) // half a rebase is worse than a late one
	upstream := onto
	if fork != "" {
		// A rebase leaves out the history of just one commit, so this one has both as parents.
		upstream, err = r.Git("commit-tree", "--no-gpg-sign", "-m", "left out of a rebase", "-p", onto, "-p", fork, r.EmptyTree()).Line(ctx)
		if err != nil {
			return nil, err
		}
	}
	err = r.Porcelain("rebase", "--quiet", "--merge", "--no-autostash", "--no-autosquash", "--no-update-refs", "--no-fork-point", "--no-rerere-autoupdate",
		"--reapply-cherry-picks", "--onto", onto, upstream).Env("GIT_REFLOG_ACTION="+RebaseAction).
		Config("rebase.rebaseMerges=false", "gc.auto=0", "maintenance.auto=false").In(w.Path).Run(ctx)
	if err == nil || r.Operation(ctx, w) != "rebase" {
		return nil, err
	}
	unmerged, _ := r.Git("diff-files", "--name-only", "-z", "--diff-filter=U").In(w.Path).Output(ctx)
	if abortErr := r.Porcelain("rebase", "--abort").In(w.Path).Run(ctx); abortErr != nil {
		return nil, errors.Join(err, fmt.Errorf("%w; run `git rebase --abort` in %s", abortErr, w.Path))
	}
	if len(unmerged) == 0 {
		return nil, err
	}
	return splitNUL(unmerged), nil
}

// Count returns the number of commits that revisions select ("^" excludes).
func (r *Repo) Count(ctx context.Context, revisions ...string) (int, error) {
	out, err := r.Git("rev-list", "--count", "--stdin").StdinLines(revisions).Line(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out)
}

// FirstParents lists the commits on tip's first-parent line that other lacks, newest first.
func (r *Repo) FirstParents(ctx context.Context, tip, other string) ([]string, error) {
	out, err := r.Git("rev-list", "--first-parent", tip, "^"+other, "--").Output(ctx)
	return strings.Fields(string(out)), err
}

// MergesWithChanges reports that one of the merges that revisions select holds
// more than git would have made of it. A rebase drops merges, and that with them.
func (r *Repo) MergesWithChanges(ctx context.Context, revisions ...string) (bool, error) {
	out, err := r.Git("log", "--merges", "--remerge-diff", "--format=", "--name-only", "--no-show-signature", "--stdin").StdinLines(revisions).Line(ctx)
	return out != "", err
}

// TouchedPaths lists the paths that a rebase of tip may create: those that onto
// has and tip lacks, and those that the commits of revisions add.
func (r *Repo) TouchedPaths(ctx context.Context, tip, onto string, revisions []string) ([]string, error) {
	added := []string{"-r", "-z", "--name-only", "--no-renames", "--diff-filter=A"}
	theirs, err := r.Git(slices.Concat([]string{"diff-tree"}, added, []string{tip, onto})...).Output(ctx)
	if err != nil {
		return nil, err
	}
	ours, err := r.Git(slices.Concat([]string{"log", "--format=", "--no-show-signature", "--stdin"}, added)...).StdinLines(revisions).Output(ctx)
	return splitNUL(append(theirs, ours...)), err
}
