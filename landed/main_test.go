package landed

import (
	"context"
	"os"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.SeedProperties(12)
	os.Exit(testrepo.Main(m))
}

// check judges one branch against main.
func check(r *testrepo.Repo, branch string) Result {
	r.T.Helper()
	results, err := Check(context.Background(), r.Dir, r.Tip("main"), []string{r.Tip(branch)})
	if err != nil {
		r.T.Fatalf("check %s: %v", branch, err)
	}
	if results[0].Witness != "" && !confirmed(r, results[0]) {
		r.T.Fatalf("git does not confirm %+v", results[0])
	}
	return results[0]
}

// confirmed has git check a proof, by the command that the Proof constants give.
func confirmed(r *testrepo.Repo, result Result) bool {
	isAncestor := func(a, b string) bool { return r.TryGit("merge-base", "--is-ancestor", a, b).Code == 0 }
	if !isAncestor(result.Witness, "main") {
		return false
	}
	switch result.Proof {
	case ByAncestor:
		return isAncestor(result.Tip, result.Witness)
	case ByPaths:
		own := r.Git("diff", "--name-only", "--no-renames", result.Witness+"..."+result.Tip)
		return own != "" && !isAncestor(result.Witness, result.Tip) &&
			r.TryGit(append([]string{"diff", "--quiet", result.Witness, result.Tip, "--"}, result.Paths...)...).Code == 0
	case ByReplay:
		merged := r.TryGit("merge-tree", "--write-tree", result.Onto, result.Tip)
		return merged.Code == 0 && merged.Stdout == r.Git("rev-parse", result.Witness+"^{tree}")+"\n" && !isAncestor(result.Witness, result.Tip)
	}
	return false
}
