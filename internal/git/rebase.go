package git

import (
	"context"
	"strconv"
	"strings"
)

// RebaseAction starts the reflog messages of `git shepherd update`.
const RebaseAction = "rebase by shepherd"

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
	out, err := r.Git("log", "--merges", "--remerge-diff", "--format=", "--name-only",
		"--no-show-signature", "--stdin").StdinLines(revisions).Line(ctx)
	return out != "", err
}
