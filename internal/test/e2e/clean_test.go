package e2e

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestCleanAsksOnceAndThenOffersTheHook(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)

	c := openConsole(t, r, 120, 30, "git", "shepherd", "clean")
	c.shows("Landed", "done", "older", "Remove them?").press("\r").shows("Nothing was removed")
	is.Equal(c.exitCode(), 0)
	is.True(r.Tip("done") != "")

	c = openConsole(t, r, 120, 30, "git", "shepherd", "clean")
	c.shows("Remove them?").press("y\r").shows("Removed 2 branches", "Undo:", "after every pull").press("y\r")
	is.Equal(c.exitCode(), 0)
	is.Equal(r.Tip("done"), "")
	is.Equal(r.Git("config", "shepherd.cleanAfterPull"), "true")
	is.True(files.Exists(r.Path(".git/hooks/post-merge")))
}

func TestCleanTakesOnlyWhatWasPicked(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)

	c := openConsole(t, r, 120, 30, "git", "shepherd", "clean")
	c.shows("Remove them?").press("p\r").shows("0 of 2 ticked").press("older\t").shows("1 of 2 ticked").press("\r")
	c.shows("Removed 1 branch", "after every pull").press("\r")
	is.Equal(c.exitCode(), 0)
	is.Equal(r.Tip("older"), "")
	is.True(r.Tip("done") != "")
	is.Equal(r.Git("config", "shepherd.cleanAfterPull"), "false")
}

func TestCleanTakesNoMoreThanItShowed(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)
	r.Git("config", "shepherd.cleanAfterPull", "false")

	c := openConsole(t, r, 120, 30, "git", "shepherd", "clean").shows("Remove them?")
	r.Branch("later", "later", "one\n")
	r.Squash("later")
	r.Git("branch", "--force", "older", "main~1")
	c.press("y\r").shows("Removed 1 branch", "changed while you were deciding")
	is.Equal(c.exitCode(), 0)
	is.Equal(r.Tip("done"), "")
	is.True(r.Tip("later") != "")
	is.True(r.Tip("older") != "")
}

func TestCleanSetsUnlandedWorkApart(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	r.Git("config", "shepherd.cleanAfterPull", "false")
	r.Branch("idea", "idea", "one\n")

	c := openConsole(t, r, 120, 30, "git", "shepherd", "clean", "--older-than", "0")
	c.shows("NOT landed", "idea", "Remove them?").press("y\r").shows("Removed 1 branch")
	is.Equal(c.exitCode(), 0)
	is.Equal(r.Tip("idea"), "")
}

func TestTheDashboardCleansAfterAsking(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := livedIn(t)

	c := openDashboard(t, r)
	c.press("C").shows("older", "Remove 2 branches?").press("y").shows("Undo:")
	is.Equal(r.Tip("older"), "")
	is.True(r.Tip("theirs") != "")
}

func mcpCleanIsADryRunUnlessTold(t *testing.T) {
	is := is.New(t)
	r := livedIn(t)
	c := mcpConnect(t, r.Dir)

	c.call("shepherd_clean", ``).has("dry_run", "true").has("reaped.#.branch", `["done","older"]`)
	is.True(r.Tip("done") != "")
	c.refuses(`[invalid_argument] "olderThan"`, "shepherd_clean", `"olderThan":"soon"`)
	c.call("shepherd_clean", `"dryRun":false,"names":["older"]`).has("reaped.#.branch", `["older"]`)
	is.Equal(r.Tip("older"), "")
}
