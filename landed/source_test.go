package landed

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

func TestFactsCarryOverOnlyUnderTheirContext(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, replayed)
	ctx := git.WithCarryOver(t.Context())
	first, err := CheckBranch(ctx, r.Dir, "main", "x")
	is.NoErr(err)
	is.Equal(first, check(r))

	hideBlob(r)
	again, err := CheckBranch(ctx, r.Dir, "main", "x")
	is.NoErr(err)
	is.Equal(again, first)
	is.Equal(check(r).Verdict, Unknown)
}
