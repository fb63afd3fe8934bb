package landed

import (
	"testing"

	"github.com/matryer/is"
)

func TestAVerdictOutlastsCommitsToOtherFiles(t *testing.T) {
	t.Parallel()
	for name, after := range map[string]string{
		"in a line":  `line c 1 one; line b 2 two`,
		"by a merge": `on -c side; line c 1 side; on main; line b 1 main; merge side`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, replayed)
			cached(t, r)
			r.Sh(shellFunctions + after)
			want := check(r)
			// Without the facts and the blob, only the earlier verdict can say that x has landed.
			r.Sh("rm " + cacheDir + "/" + factsFile)
			hideBlob(r)
			is.Equal(want.Verdict, Landed)
			is.Equal(cached(t, r), want)
		})
	}
}

func TestNoVerdictOutlastsWhatChangesIt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		before, after string
		want          Verdict
	}{
		"its file is edited":     {before: `squash`, after: `line a 9 later`, want: ChangedSince},
		"its commits are merged": {before: `line b 1 main`, after: `merge -s ours x`, want: Landed},
		"its moved file is edited": {
			before: `squash; git mv a z; git commit -qm move`,
			after:  `line z 2 'a 2'`,
			want:   Reverted,
		},
		"a side line has it, and the merge does not": {
			before: `line b 1 main`,
			after:  `on -c side; git merge -q --squash x; commit; on main; merge -s ours side`,
			want:   Reverted,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, `line a 2 x; on main; `+test.before)
			is.True(cached(t, r).Verdict != test.want)
			r.Sh(shellFunctions + test.after)
			is.Equal(check(r).Verdict, test.want)
			is.Equal(cached(t, r), check(r))
		})
	}
}
