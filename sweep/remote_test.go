package sweep_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// A program that gives no source must not be less careful than the command, which would ask one.
func TestRemoteNeedsTheSourceThatIsSet(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	tip := r.Branch("spent", "a", "a\n")
	r.Squash("spent")
	r.Git("push", "-q", "origin", "spent")
	r.Git("config", "shepherd.grace", "0")
	r.Git("config", "shepherd.forge", "gh")

	sweeper, err := sweep.Open(t.Context(), r.Dir)
	is.NoErr(err)
	_, err = sweeper.ReapRemote(t.Context(), "origin")
	is.Equal(r.Origin.Tip("spent"), tip)
	is.True(strings.Contains(err.Error(), "RemoteOptions.Requests"))
}
