package git

import "context"

// Untracked lists the files in dir's worktree that are neither tracked nor ignored.
// A repository inside it is one name that ends in a slash.
func (r *Repo) Untracked(ctx context.Context, dir string) ([]string, error) {
	return r.others(ctx, dir, "--exclude-standard")
}

// UntrackedMatching lists the untracked files, ignored or not, that gitignore patterns match.
func (r *Repo) UntrackedMatching(ctx context.Context, dir string, patterns []string) ([]string, error) {
	args := []string{"--ignored"}
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	return r.others(ctx, dir, args...)
}

func (r *Repo) others(ctx context.Context, dir string, args ...string) ([]string, error) {
	out, err := r.Git(append([]string{"ls-files", "-z", "--others"}, args...)...).In(dir).Output(ctx)
	if err != nil {
		return nil, err
	}
	return splitNUL(out), nil
}
