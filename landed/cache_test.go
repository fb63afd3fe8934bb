package landed

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// TestRandomHistories shows that cached and fresh results are equal. These tests are about the cache's files.

const cacheDir = ".git/shepherd/cache/landed"

// replayed leaves x proved by a merge of lines, which needs the blob x:a.
const replayed = `line a 2 one; on main; line a 20 other; squash`

func cached(t *testing.T, r *testrepo.Repo) Result {
	t.Helper()
	request := Request{Dir: r.Dir, Bases: []string{r.Tip("main")}, Tips: []string{r.Tip("x")}, Cache: true}
	results, err := Judge(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func screen(t *testing.T, r *testrepo.Repo) Result {
	t.Helper()
	results, err := Screen(t.Context(), r.Dir, r.Tip("main"), []string{r.Tip("x")}, Landed)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// hideBlob takes x:a out of the repository, so that only the cache can know the verdict. It returns the undo.
func hideBlob(r *testrepo.Repo) (restore func()) {
	id := r.Git("rev-parse", "x:a")
	path := ".git/objects/" + id[:2] + "/" + id[2:]
	r.Sh("mv " + path + " .git/hidden")
	return func() { r.Sh("mv .git/hidden " + path) }
}

func TestCheckWritesNothing(t *testing.T) {
	t.Parallel()
	r := play(t, replayed)
	before := testrepo.Snapshot(t, r.Dir)
	_, err := CheckBranch(t.Context(), r.Dir, "main", "x")
	is := is.New(t)
	is.NoErr(err)
	is.Equal(testrepo.Snapshot(t, r.Dir), before)
}

func TestCacheJudgesAMovedBaseByItsNewCommits(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, replayed)
	is.Equal(cached(t, r).Verdict, Landed)
	hideBlob(r)
	is.Equal(cached(t, r).Verdict, Landed)
	r.Commit("later", "a", "later")
	is.Equal(cached(t, r).Verdict, ChangedSince)
	is.Equal(check(r).Verdict, Unknown)
}

func TestCacheKeepsNoProvisionalVerdict(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, replayed)
	restore := hideBlob(r)
	// A second tip makes the verdicts worth saving.
	tips := []string{r.Tip("x"), r.Tip("main")}
	results, err := Judge(t.Context(), Request{Dir: r.Dir, Bases: tips[1:], Tips: tips, Cache: true})
	is.NoErr(err)
	is.Equal(results[0].Verdict, Unknown)
	restore()
	is.Equal(cached(t, r).Verdict, Landed)
}

func TestCacheThatIsDamagedOrForeignIsIgnored(t *testing.T) {
	for name, damage := range map[string]string{
		"longer":      `echo damage >>$file`,
		"empty":       `: >$file`,
		"a folder":    `rm $file; mkdir $file`,
		"a pipe":      `rm $file; mkfifo $file`,
		"overwritten": `printf ZZZZ | dd of=$file conv=notrunc 2>/dev/null`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := play(t, replayed)
			cached(t, r)
			hideBlob(r)
			r.Sh("for file in " + cacheDir + "/*; do " + damage + "; done")
			is.New(t).Equal(cached(t, r).Verdict, Unknown)
		})
	}
	t.Run("of another clone", func(t *testing.T) {
		t.Parallel()
		r := play(t, replayed)
		cached(t, r)
		hideBlob(r)
		other := r.At(filepath.Join(testrepo.TempDir(t), "copy"))
		r.Sh("cp -a . " + other.Dir)
		is.New(t).Equal(cached(t, other).Verdict, Unknown)
	})
}

func TestCacheThatCannotBeWrittenIsIgnored(t *testing.T) {
	t.Parallel()
	r := play(t, replayed+`; mkdir -p .git/shepherd; echo file >.git/shepherd/cache`)
	is.New(t).Equal(cached(t, r).Verdict, Landed)
}

func TestCacheIsBoundedUnderConcurrentUse(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, replayed)
	tip := r.Tip("x")
	var bases []string
	for i := range maxVerdictFiles + 4 {
		bases = append(bases, r.Git("commit-tree", "-p", "main", "-m", fmt.Sprint(i), "main:"))
	}

	var callers sync.WaitGroup
	for _, base := range bases {
		callers.Go(func() {
			request := Request{Dir: r.Dir, Bases: []string{base}, Tips: []string{tip}, Cache: true}
			if results, err := Judge(t.Context(), request); err != nil || results[0].Verdict != Landed {
				t.Errorf("got %+v, %v", results, err)
			}
		})
	}
	callers.Wait()
	is.Equal(cached(t, r).Verdict, Landed)
	entries, err := os.ReadDir(r.Path(cacheDir))
	is.NoErr(err)
	is.True(len(entries) <= maxVerdictFiles+1)
}

func TestScreenJudgesAfreshWhatReachesLeast(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, replayed)
	is.Equal(screen(t, r).Verdict, Landed)
	hideBlob(r)
	is.Equal(screen(t, r).Verdict, Unknown)
}

func TestScreenSeesEveryWayToLand(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ before, after string }{
		"merged with its changes dropped": {before: `:`, after: `merge -s ours x`},
		"squashed with another change":    {before: `:`, after: `git checkout -q x a b; line c 1 both`},
		"replayed":                        {before: `line a 20 m; line b 20 m`, after: `squash`},
		"back as at the replay": {
			before: `line a 20 m; squash; line a 25 m`,
			after:  `revert -n HEAD; line c 1 both`,
		},
		"the base was rewritten": {before: `squash; line a 20 m`, after: `git reset -q --hard HEAD~`},
		"reverted, and replayed": {
			before: `squash; line a 20 m; line b 20 m`,
			after:  `line a 2 'a 2'; line b 2 'b 2'; squash`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, `line a 2 x; line b 2 x; on main; `+test.before)
			is.True(screen(t, r).Verdict < Landed)
			r.Sh(shellFunctions + test.after)
			is.Equal(screen(t, r).Verdict, Landed)
		})
	}
}
