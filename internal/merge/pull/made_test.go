package pull

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// A request at a commit that the branch only took from elsewhere is somebody else's.
func TestTheReflogTellsMadeCommitsFromTakenOnes(t *testing.T) {
	is := is.New(t)
	id := func(digit string) string { return strings.Repeat(digit, 40) }
	made, taken := sortReflog([]git.ReflogEntry{
		{ID: id("1"), Message: "commit: one"},
		{ID: id("2"), Message: "merge origin/main: Fast-forward"},
		{ID: id("3"), Message: "reset: moving to other"},
		{ID: id("4"), Message: "merge other: Merge made by the 'ort' strategy."},
		{ID: id("5"), Message: "rebase (finish): refs/heads/work onto " + id("6")},
		{ID: id("7"), Message: "rebase (finish): refs/heads/work onto " + id("7")},
	})
	is.Equal(made, []string{id("1"), id("4"), id("5")})
	is.Equal(taken, map[string]bool{id("2"): true, id("3"): true, id("6"): true, id("7"): true})
}

func TestParseNumber(t *testing.T) {
	is := is.New(t)
	for text, want := range map[string]int{"12": 12, "#12": 12, "-1": 0, "+1": 0, "bk79": 0, "99999999999": 0} {
		is.Equal(ParseNumber(text), want)
	}
}
