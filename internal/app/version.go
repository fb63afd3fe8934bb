package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// GitVersion returns the version of the git that would be run, or "" if there is none.
func GitVersion(ctx context.Context) string {
	version, _ := git.Version(ctx)
	return version
}
