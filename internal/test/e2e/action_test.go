package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestTheActionPassesItsInputsAsText(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	landedOnRemote(r, "spent", "also-kept", "by-hand")
	script, err := filepath.Abs("../../../.github/actions/reap/reap.sh")
	is.NoErr(err)
	// The checkout has files named a and b, which a shell would put in place of the patterns.
	job := runner(r).With("RUNNER_TEMP="+filepath.Dir(testrepo.Binary(t)), "REMOTE=origin", "HISTORY=true", "GRACE=24h", "PROTECT=a*\r\n$(touch${IFS}ran) b*\r\n")
	after := func(dryRun string) string {
		result := testrepo.Run(t, job.With("DRY_RUN="+dryRun).Command("bash", script))
		is.Equal(result.Code == 2, dryRun == "yes please")
		return strings.Join(strings.Fields(r.Origin.Git("for-each-ref", "--format=%(refname:short)", "refs/heads")), " ")
	}
	is.Equal(after("true"), "also-kept by-hand main spent")
	is.Equal(after("yes please"), "also-kept by-hand main spent")
	is.Equal(after("false"), "also-kept by-hand main")
	is.True(!exists(job.Path("ran")))
}
