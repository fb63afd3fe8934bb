package conflict

import (
	"fmt"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestPairsPastTheLimitAreCountedAndNotTried(t *testing.T) {
	is := is.New(t)
	r := testrepo.New(t)
	manager, err := session.Open(t.Context(), r.Dir)
	is.NoErr(err)
	for i := range 4 {
		started, err := manager.Start(t.Context(), session.StartRequest{})
		is.NoErr(err)
		r.At(started.Worktree).Commit("work", "shared", fmt.Sprintln(i))
	}
	plan, err := manager.Sweeper.Plan(t.Context())
	is.NoErr(err)

	for limit, wantUntried := range map[int]int{2: 4, 6: 0} {
		limited := &search{maxPairs: limit}
		found, err := limited.run(t.Context(), manager, plan.Entries)
		is.NoErr(err)
		is.Equal(len(found.Conflicts), limit)
		is.Equal(found.Untried, wantUntried)
	}
}
