package safety

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestManyAtOnceBesideGC(t *testing.T) {
	t.Parallel()
	const workers = 32
	is := is.New(t)
	r := testrepo.New(t)
	testrepo.Binary(t)
	var done atomic.Bool
	var collecting, working sync.WaitGroup
	collecting.Go(func() {
		for !done.Load() {
			r.TryGit("gc", "-q") // it may lose a race of its own
		}
	})
	shepherd := func(args ...string) string {
		result := r.Try(args...)
		if result.Code != 0 || strings.Contains(result.Stderr, "git shepherd: ") {
			t.Errorf("%v: %s", args, result)
		}
		return result.Stdout
	}
	sessions := make([]report.Session, workers)
	commits := make([]string, workers)
	for i := range workers {
		working.Go(func() {
			if json.Unmarshal([]byte(shepherd("start", "task", "--json")), &sessions[i]) != nil {
				return
			}
			if i%4 == 0 {
				// Git's own commit can meet gc's lock on the branch, as it would without us.
				commits[i] = r.At(sessions[i].Worktree).Sh(fmt.Sprintf(`
					for try in 1 2 3 4 5; do git commit -q --allow-empty -m %d && break; done
					git rev-parse HEAD`, i))
			}
			shepherd("release", sessions[i].ID)
			shepherd("reap")
		})
	}
	working.Wait()
	done.Store(true)
	collecting.Wait()

	// A lost mark would leave an empty session in its grace, and one with a commit unreleased.
	r.Shepherd("reap")
	left := testrepo.JSON[report.List](r, "list").Sessions
	is.Equal(len(left), workers/4)
	for _, s := range left {
		is.True(s.Released)
		is.Equal(s.Unpushed, 1)
	}
	ids := map[string]bool{}
	for i, s := range sessions {
		ids[s.ID] = true
		is.Equal(r.Tip(s.Branch), commits[i])
	}
	is.Equal(len(ids), workers)
	r.Git("fsck", "--strict")
}
