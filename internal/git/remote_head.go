package git

import (
	"context"
	"strings"
)

// FollowDefault points the remote's HEAD here at the branch that is now its default, which
// git's own fetch never does. If that changes the default branch, it returns the one before.
//
// It leaves the HEAD alone where remote.NAME.followRemoteHEAD says so.
func (rm *Remote) FollowDefault(ctx context.Context, branch string, before Refs) (was string, err error) {
	follow := rm.config.Get(rm.setting("followRemoteHEAD"))
	if branch == "" || follow == "never" || strings.HasPrefix(follow, "warn") {
		return "", nil
	}
	prefix := Remotes + rm.Name + "/"
	known := DefaultOn(rm.config, before, rm.Name)
	if known.Branch == branch {
		return "", nil
	}
	// A clone of a single branch may not have the default branch at all.
	if id, err := rm.repo.Resolve(ctx, prefix+branch); id == "" {
		return "", err
	}
	return known.Branch, rm.repo.Git("symbolic-ref", prefix+"HEAD", prefix+branch).Run(ctx)
}
