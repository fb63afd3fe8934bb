package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exclude makes every worktree ignore a pattern, through info/exclude.
func (r *Repo) Exclude(pattern string) error {
	path := filepath.Join(r.CommonDir, "info", "exclude")
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Split(strings.ReplaceAll(string(data), "\r", ""), "\n"), pattern) {
		return nil
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		pattern = "\n" + pattern
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Appending follows a link, and loses no line that someone adds meanwhile.
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(pattern + "\n")
	return errors.Join(err, file.Close())
}

// RenameBranch moves a branch with its reflog and settings. It overwrites nothing.
func (r *Repo) RenameBranch(ctx context.Context, from, to string) error {
	return r.Porcelain("branch", "--move", "--", from, to).Run(ctx)
}

// TrackUpstream makes a remote-tracking branch, given by its full name, the upstream of a branch.
func (r *Repo) TrackUpstream(ctx context.Context, branch, upstream string) error {
	return r.Porcelain("branch", "--quiet", "--set-upstream-to="+upstream, "--", branch).Run(ctx)
}

// FastForward moves the main checkout's branch on to commit. It overwrites no file, not even an ignored one.
func (r *Repo) FastForward(ctx context.Context, commit string) error {
	cmd := r.Porcelain("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)
	return cmd.Env("GIT_WORK_TREE=" + r.Root).Run(ctx)
}
