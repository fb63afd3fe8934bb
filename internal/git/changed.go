package git

import (
	"context"
	"strings"
)

// ChangedPaths lists the paths that differ between two commits. A rename counts as both of its halves.
func (r *Repo) ChangedPaths(ctx context.Context, from, to string) ([]string, error) {
	out, err := r.Git("diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--").Output(ctx)
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), nil
}
