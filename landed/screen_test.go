package landed

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func screen(t *testing.T, r *testrepo.Repo) Result {
	t.Helper()
	results, err := Screen(t.Context(), r.Dir, r.Tip("main"), []string{r.Tip("x")}, Landed)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

const screenFunctions = `
	line() { sed "$2s/.*/$3/" "$1" >edited; mv edited "$1"; git add -A; git commit -qm edit; }
	squash() { git merge -q --squash x >/dev/null; git commit -qm squash; }
	seq 30 >a; seq 30 >b; seq 30 >other; git add -A; git commit -qm first
	git switch -qc x; line a 2 x; line b 2 x; git switch -q main
`

func TestScreenSeesEveryWayToLand(t *testing.T) {
	t.Parallel()
	for name, script := range map[string][2]string{
		"merged with its changes dropped": {`:`, `git merge -q -s ours --no-edit x`},
		"squashed with another change":    {`:`, `echo >>other; git add other; git checkout -q x a b; git commit -qm both`},
		"replayed":                        {`line a 20 m; line b 20 m`, `squash`},
		"back as at the replay":           {`line a 20 m; squash; line a 25 m`, `echo >>other; git revert -n HEAD; git commit -qam both`},
		"reverted, and replayed":          {`squash; line a 20 m; line b 20 m`, `line a 2 2; line b 2 2; squash`},
		"the base was rewritten":          {`squash; line a 20 m`, `git reset -q --hard HEAD~`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), testrepo.Init(t)
			r.Sh(screenFunctions + script[0] + "\ngit branch before\n" + script[1] + "\ngit branch after; git reset -q --hard before")
			is.True(screen(t, r).Verdict < Landed)
			r.Git("reset", "-q", "--hard", "after")
			is.Equal(screen(t, r).Verdict, Landed)
		})
	}
}
