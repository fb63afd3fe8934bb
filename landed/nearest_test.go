package landed

import (
	"testing"

	"github.com/matryer/is"
)

func TestNearest(t *testing.T) {
	const work = `edit a 2 one; edit a 10 tpyo; line b 2 two; on main; line a 20 other; `
	const merged = `edit a 2 one; edit a 10 typo; line b 2 two; git branch nearest; `
	for name, test := range map[string]struct {
		script      string
		held, lines int
		missing     string
	}{
		"edited as it was merged": {
			script: work + merged + `line a 2 later`,
			held:   5, lines: 6, missing: "--- a/a\n+++ b/a\n@@ -10,0 +10,1 @@\n+tpyo\n",
		},
		"the rest came later, and went again": {
			script: work + merged + `line a 10 tpyo; line a 10 gone`,
			held:   5, lines: 6,
		},
		"its mode and its binary file were left out": {
			script: `chmod +x b; printf '\0' >bin; line a 2 one; on main; line a 2 one; git branch nearest`,
			held:   2, lines: 4,
			missing: "--- a/b\n+++ b/b\nnew mode 100755\n--- a/bin\n+++ b/bin\nnew content that has no lines to show\n",
		},
		"less than half was merged":          {script: work + `line b 2 two`},
		"only a blank line is shared":        {script: `printf '\nx\n' >>a; commit; on main; echo >>a; commit`},
		"the base moved the file it deletes": {script: `rm b; commit; on main; git mv b dir/b; commit`},
		"it is an ancestor":                  {script: `line a 2 one; on main; merge x`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, test.script)
			nears, err := Nearest(t.Context(), r.Dir, r.Tip("main"), []string{r.Tip("x")})
			is.NoErr(err)
			is.Equal(nears[0].Commit, r.Tip("nearest"))
			is.Equal(nears[0].Held, test.held)
			is.Equal(nears[0].Lines, test.lines)
			is.Equal(nears[0].Missing, test.missing)
		})
	}
}
