package lines

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

var mergeCases = flag.Int("merge.cases", 3000, "how many random merges to compare with git's")

type mergeCase struct{ base, ours, theirs string }

// compareWithGit merges all the cases in one real merge, and returns how many git and we found clean.
func compareWithGit(t *testing.T, cases []mergeCase) (gits, ours int) {
	t.Helper()
	r := testrepo.Init(t, "--bare")
	var files [4][]string
	var agreed []string
	for i, c := range cases {
		name := fmt.Sprint(i)
		merged, clean, _ := Merge(c.base, c.ours, c.theirs)
		for side, text := range []string{c.base, c.ours, c.theirs, merged} {
			files[side] = append(files[side], name, text)
		}
		if clean {
			agreed = append(agreed, name)
		}
	}
	var history testrepo.History
	base := history.Commit("base", "", files[0]...)
	for side, branch := range []string{"ours", "theirs", "predicted"} {
		history.Commit(branch, base, files[side+1]...)
	}
	history.Import(r)
	merge := r.TryGit("merge-tree", "--write-tree", "--name-only", "--no-messages", "ours", "theirs")
	tree, rest, _ := strings.Cut(merge.Stdout, "\n")
	conflicted := strings.Fields(rest)
	differing := strings.Fields(r.Git("diff", "--name-only", "--no-renames", tree, "predicted"))
	for _, name := range agreed {
		if slices.Contains(conflicted, name) || slices.Contains(differing, name) {
			var i int
			fmt.Sscan(name, &i) //nolint:errcheck // it was written from a number
			t.Errorf("clean here, but git conflicts or differs: %q", cases[i])
		}
	}
	return len(cases) - len(conflicted), len(agreed)
}

// randomCase draws from few distinct lines, so that most edits can be aligned in several ways.
func randomCase(random *rand.Rand) mergeCase {
	alphabet := 2 + random.IntN(1+random.IntN(30))
	line := func() string { return fmt.Sprintln(random.IntN(alphabet)) }
	var base []string
	for range random.IntN(10 + random.IntN(3)*random.IntN(100)) {
		base = append(base, line())
	}
	edit := func(lines []string) []string {
		lines = slices.Clone(lines)
		for range 1 + random.IntN(3) {
			at := random.IntN(len(lines) + 1)
			end := min(at+random.IntN(4), len(lines))
			from := random.IntN(len(lines) + 1)
			added := slices.Clone(lines[from:min(from+random.IntN(6), len(lines))]) // a copied block
			if random.IntN(2) == 0 {
				added = []string{line(), line(), line()}[:random.IntN(4)]
			}
			lines = slices.Replace(lines, at, end, added...)
		}
		return lines
	}
	shared := base
	if random.IntN(4) == 0 {
		shared = edit(base)
	}
	text := func(lines []string) string {
		if random.IntN(20) == 0 {
			return strings.TrimSuffix(strings.Join(lines, ""), "\n")
		}
		return strings.Join(lines, "")
	}
	return mergeCase{base: text(base), ours: text(edit(shared)), theirs: text(edit(shared))}
}

func TestMergeIsCleanOnlyWhereGitsIs(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	var gits, ours int
	for left := *mergeCases; left > 0; left -= 3000 {
		cases := make([]mergeCase, min(left, 3000))
		for i := range cases {
			cases[i] = randomCase(random)
		}
		cleanInGit, cleanHere := compareWithGit(t, cases)
		gits += cleanInGit
		ours += cleanHere
	}
	t.Logf("of %d merges, git found %d clean, and we %d", *mergeCases, gits, ours)
	is.New(t).True(ours > gits*8/10) // giving up everywhere would pass the comparison
}

func FuzzMergeLines(f *testing.F) {
	f.Add("abcdefg", "aXcdefg", "abcdeYg")
	f.Add("aabaab", "aabaabaab", "aab")
	f.Add("abc", "ab\x00", "Xbc")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		// Each byte is a line, which spends the fuzzer's effort on alignment.
		lines := func(s string) string { return strings.Join(strings.Split(s, ""), "\n") }
		c := mergeCase{base: lines(base), ours: lines(ours), theirs: lines(theirs)}
		if _, clean, _ := Merge(c.base, c.ours, c.theirs); clean {
			compareWithGit(t, []mergeCase{c})
		}
	})
}

func TestIncludesHunks(t *testing.T) {
	is := is.New(t)
	includes := func(wholeOld, wholeNew string) bool {
		return Includes(Edit{Old: wholeOld, New: wholeNew}, Edit{Old: "a\nnew\nb\nc\n", New: "a\nb\nc\n"})
	}
	is.True(includes("a\nnew\nb\nc\n", "a\nb\nc\nd\n"))      // taken back, beside another edit
	is.True(!includes("a\nnew\nb\nc\n", "a\nnewer\nb\nc\n")) // edited, which is no revert
	is.True(!includes("a\nnew\nb\nc\n", "a\nnew\nb\n"))
}
