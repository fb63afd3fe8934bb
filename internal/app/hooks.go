package app

import (
	"context"
	"io"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// InstallHooks adds the pre-push and post-merge hooks. Existing hooks keep working.
func InstallHooks(ctx context.Context, caller Caller) (*report.Hooks, error) {
	return caller.reportHooks(ctx, hooks.Install)
}

// UninstallHooks leaves git's hooks as they were before InstallHooks.
func UninstallHooks(ctx context.Context, caller Caller) (*report.Hooks, error) {
	return caller.reportHooks(ctx, hooks.Uninstall)
}

// HooksStatus says whether the hooks are installed.
func HooksStatus(ctx context.Context, caller Caller) (*report.Hooks, error) {
	return caller.reportHooks(ctx, hooks.Status)
}

// reportHooks opens no sweep, so that a bad setting cannot stop anyone from removing the hooks.
func (c Caller) reportHooks(
	ctx context.Context, do func(context.Context, *git.Repo) ([]report.Hook, error),
) (*report.Hooks, error) {
	repo, err := git.Open(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	states, err := do(ctx, repo)
	if err != nil {
		return nil, err
	}
	return &report.Hooks{Schema: report.Schema("hooks"), Hooks: states}, nil
}

// PostMergeRequest is a call of git's post-merge hook.
type PostMergeRequest struct {
	Caller
	// Squashed reports that the merge was a squash, which has committed nothing yet.
	Squashed bool
}

// PostMerge sweeps after a merge on the default branch. It has no error: a fault
// of ours never fails a pull, and reaches the user as a hint.
func PostMerge(ctx context.Context, request PostMergeRequest) {
	if request.Squashed || isOwnCall() {
		return
	}
	manager, err := request.open(ctx)
	if err != nil {
		request.relay(nil, err)
		return
	}
	request.relay(hooks.PostMerge(ctx, manager))
}

// PrePushRequest is a call of git's pre-push hook.
type PrePushRequest struct {
	Caller
	// Remote is empty under the pre-commit framework, which describes the push in the environment.
	Remote string
	// Refs is what git writes to the hook.
	Refs io.Reader
}

// PrePush records a push, and reports whether it may go ahead. A fault of ours never stops it.
func PrePush(ctx context.Context, request PrePushRequest) (allowed bool) {
	if isOwnCall() {
		return true
	}
	verdict, fault := request.check(ctx)
	request.relay(append(verdict.Warnings, verdict.Refusals...), fault)
	return len(verdict.Refusals) == 0
}

func (r PrePushRequest) check(ctx context.Context) (hooks.PushVerdict, error) {
	if r.Remote == "" {
		r.Remote, r.Refs = hooks.PreCommitPush()
	}
	pushes, err := hooks.ParsePushes(r.Refs)
	if err != nil {
		return hooks.PushVerdict{}, err
	}
	manager, err := r.open(ctx)
	if err != nil {
		return hooks.PushVerdict{}, err
	}
	return hooks.PrePush(ctx, manager, r.Remote, pushes)
}

// isOwnCall reports that a git of ours set the hook off.
func isOwnCall() bool { return os.Getenv(git.OwnCall) != "" }
