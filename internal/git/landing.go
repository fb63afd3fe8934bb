package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// These make a merge's commit, and bring it onto a branch, as the user's own git would.

// NewCommit describes a commit to make.
type NewCommit struct {
	Tree    string
	Parent  string
	Message string
	// Author and Email are the author's. The committer is the user.
	Author, Email string
}

func (c NewCommit) variables() []string {
	return []string{"GIT_AUTHOR_NAME=" + c.Author, "GIT_AUTHOR_EMAIL=" + c.Email}
}

// CommitTree makes a commit without a checkout, and so without hooks. It is signed if the settings say so.
func (r *Repo) CommitTree(ctx context.Context, config *Config, commit NewCommit) (string, error) {
	sign, err := config.Bool("commit.gpgSign", false)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "-p", commit.Parent, commit.Tree}
	if sign {
		args = append(args, "--gpg-sign")
	}
	cmd := r.Porcelain(args...).Config("i18n.commitEncoding=UTF-8").Env(commit.variables()...)
	return cmd.Stdin([]byte(commit.Message)).Line(ctx)
}

// CommitIn runs `git commit`, with its hooks, in a checkout whose HEAD is the parent and whose index has the tree.
func (r *Repo) CommitIn(ctx context.Context, dir string, commit NewCommit, variables ...string) (string, error) {
	cmd := r.Porcelain("commit", "--quiet", "--cleanup=whitespace", "--file=-").In(dir).inUsersLocale()
	cmd.Config("i18n.commitEncoding=UTF-8", "gc.auto=0", "maintenance.auto=false")
	if err := cmd.Env(commit.variables()...).Env(variables...).Stdin([]byte(commit.Message)).Run(ctx); err != nil {
		return "", err
	}
	return r.Git("rev-parse", "--verify", "HEAD").In(dir).Line(ctx)
}

// inUsersLocale is for a command that runs the user's programs, and whose complaints are not read.
func (c *Cmd) inUsersLocale() *Cmd {
	c.env = slices.DeleteFunc(c.env, func(variable string) bool { return variable == "LC_ALL=C" })
	return c
}

var commitHooks = []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}

// MayHaveCommitHooks reports false only if `git commit` would surely run no hook.
func (r *Repo) MayHaveCommitHooks(config *Config) bool {
	for _, key := range config.Keys() {
		namesEvent := strings.HasPrefix(key, "hook.") && strings.HasSuffix(key, ".event")
		if namesEvent && slices.ContainsFunc(config.All(key), isCommitHook) {
			return true
		}
	}
	dir := config.Get("core.hooksPath")
	if dir == "" {
		dir = filepath.Join(r.CommonDir, "hooks")
	}
	// Each checkout has its own folder at a relative path.
	return !filepath.IsAbs(dir) || slices.ContainsFunc(commitHooks, func(hook string) bool {
		_, err := os.Stat(filepath.Join(dir, hook))
		return err == nil
	})
}

func isCommitHook(event string) bool { return slices.Contains(commitHooks, event) }

// AddLockedWorktree registers an empty worktree whose HEAD is detached at a commit.
func (r *Repo) AddLockedWorktree(ctx context.Context, dir, commit, reason string) error {
	add := r.Git("worktree", "add", "--quiet", "--no-checkout", "--detach", "--lock", "--reason", reason,
		"--", dir, commit)
	if err := add.Config(r.hookSwitches(ctx)...).Run(ctx); err != nil {
		return err
	}
	return r.shareGitCryptKeys(dir)
}

// FillWorktree makes the index and the tracked files of a worktree those of a tree, whatever they were.
func (r *Repo) FillWorktree(ctx context.Context, dir, tree string) error {
	fill := r.Porcelain("read-tree", "--reset", "-u", "--no-recurse-submodules", tree).In(dir)
	// Git dies of a sparse index whose patterns have been widened, unless it expands the index first.
	return fill.Config("index.sparse=false").Run(ctx)
}

// WidenWorktree has the next FillWorktree write every file, though the worktree began as a sparse one.
func WidenWorktree(dir string) error {
	patterns := filepath.Join(LinkedGitDir(dir), "info", "sparse-checkout")
	if !files.Exists(patterns) {
		return nil
	}
	return files.Write(patterns, []byte("/*\n"), 0o644)
}

// ScrubWorktree deletes every file of a worktree that its index lacks. It is only for a worktree that nobody works in.
func (r *Repo) ScrubWorktree(ctx context.Context, dir string) error {
	return r.Git("clean", "-ffdxq").In(dir).Run(ctx)
}

// MoveBranch moves a branch that no worktree has checked out, if it is still at update.Old.
// The user's hooks may refuse, and the reflog records the move even in a bare repository.
func (r *Repo) MoveBranch(ctx context.Context, reason string, update RefUpdate) error {
	return r.Porcelain("update-ref", "--create-reflog", "-m", reason, update.Name, update.New, update.Old).Run(ctx)
}

// FastForwardIn moves the branch of the worktree in dir on to a commit, with its files. It overwrites no
// change and no other file, not even an ignored one. Git checks the branch's old value as it writes the new.
func (r *Repo) FastForwardIn(ctx context.Context, dir, commit, reason string) error {
	const tries = 5
	var err error
	for try := range tries {
		cmd := r.Porcelain("merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash",
			"--no-overwrite-ignore", commit)
		cmd.In(dir).Env("GIT_REFLOG_ACTION=" + reason)
		cmd.Config("core.logAllRefUpdates=true", "gc.auto=0", "maintenance.auto=false")
		// Each of these settings could hide an edit from git, which would then overwrite it.
		cmd.Config("core.fsmonitor=false", "core.checkStat=default", "core.trustctime=true")
		// Half a checkout is worse than a late one, so neither an interrupt nor our own end stops it.
		cmd.detached = true
		err = cmd.Run(context.WithoutCancel(ctx))
		// An editor that shows git's status holds the index for a moment.
		if !errors.Is(err, ErrLocked) {
			break
		}
		time.Sleep(time.Duration(try+1) * 20 * time.Millisecond)
	}
	return err
}

// TakeBackCheckout returns a worktree's files to its HEAD, after a fast-forward to a commit wrote
// the files and the index and then could not move the branch. In any other state it reports false.
func (r *Repo) TakeBackCheckout(ctx context.Context, w Worktree, commit string) (written bool, err error) {
	paths, err := r.ChangedPaths(ctx, w.Head, commit)
	if err != nil {
		return false, err
	}
	staged := r.Git("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--")
	out, err := staged.In(w.Path).Output(ctx)
	if err != nil {
		return false, err
	}
	notWritten := splitNUL(out)
	for _, path := range paths {
		if _, found := slices.BinarySearch(notWritten, path); found {
			return false, nil
		}
	}
	return true, r.Porcelain("read-tree", "-m", "-u", commit, w.Head).In(w.Path).Run(ctx)
}

// PushCommit runs `git push`, with the user's hooks, to fast-forward a remote's branch. Dir may be "".
func (r *Repo) PushCommit(ctx context.Context, dir, remote, commit, branch string) error {
	cmd := r.Porcelain("push", "--quiet", "--no-follow-tags", "--", remote, commit+":"+Heads+branch).inUsersLocale()
	if dir != "" {
		cmd.In(dir)
	}
	return cmd.Run(ctx)
}
