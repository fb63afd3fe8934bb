package app

import (
	"os"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func TestForgetAsksBeforeTheLastCopy(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Git("switch", "-qc", "attempt")
	r.Commit("try", "file", "only here")
	r.Git("switch", "-q", "main")
	caller := Caller{Dir: r.Dir}
	manager, err := caller.open(t.Context())
	is.NoErr(err)
	discarded, err := manager.Sweeper.Discard(t.Context(), "attempt")
	is.NoErr(err)

	var askedAbout []string
	refuse := func(run report.TrashRun) bool {
		askedAbout = run.LastCopies()
		return false
	}
	request := TrashRequest{Caller: caller, Forget: discarded.Run, Confirm: refuse}
	_, err = Trash(t.Context(), request)
	is.True(err != nil)
	is.Equal(askedAbout, []string{"attempt"})

	// Once a tag has the commits too, there is nothing to ask.
	r.Git("tag", "kept", discarded.Reaped[0].Tip)
	trash, err := Trash(t.Context(), request)
	is.NoErr(err)
	is.Equal(len(trash.Runs), 0)
}
