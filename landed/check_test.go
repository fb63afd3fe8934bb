package landed

import (
	"context"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// Each script starts on the branch x, and ends with the verdict on x against main.
func TestVerdicts(t *testing.T) {
	const functions = `
		commit() { git add -A; git commit -qm change; }
		on() { git switch -q "$@"; }
		line() { sed "$2s/.*/$3/" "$1" >edited; mv edited "$1"; commit; }
		squash() { on main; git merge -q --squash x; git commit -qm squash; }
		git switch -qc x
	`
	for name, test := range map[string]struct {
		script  string
		verdict Verdict
		proof   Proof
	}{
		"a rebased run over other edits": {
			`line a 2 one; line a 10 two; on main; line a 20 other; git cherry-pick main..x`, Landed, ByReplay},
		"a rebased run over other edits, and then the last is taken back": {
			`line a 2 one; line a 10 two; on main; line a 20 other; git cherry-pick main..x; on x; git revert --no-edit HEAD`, NotLanded, ""},
		"both commits landed in the other order, and one is taken back": {
			`line a 2 one; line b 2 two; on main; git cherry-pick x x~; on x; git revert --no-edit HEAD`, NotLanded, ""},
		"all three commits landed, the taking back too": {
			`line a 2 one; line b 2 two; git revert --no-edit HEAD; on main; line c 1 other; git cherry-pick main..x`, Landed, ByPaths},
		"a scratch file that came and went": {
			`echo x >scratch; line a 2 one; rm scratch; commit; squash`, Landed, ByPaths},
		"commits that cancel out": {
			`line a 2 one; git revert --no-edit HEAD; on main; line b 2 other`, NotLanded, ""},
		"commits that cancel out, as the base's do": {
			`line a 2 one; git revert --no-edit HEAD; on main; line a 3 other; git revert --no-edit HEAD`, NotLanded, ""},
		"the same content on a line that left before the merge-base": {
			`on main; git branch old; line b 2 base; git branch -f x; on x; line a 2 one; on old; line a 2 one; on main; git merge -q --no-edit -s ours old`, NotLanded, ""},
		"squashed into a line that was merged later": {
			`line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; line a 2 later; on main; line b 1 other; git merge -q --no-edit next`, ChangedSince, ByPaths},
		"squashed into a line that a merge dropped": {
			`line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; on main; line b 1 other; git merge -q --no-edit -s ours next`, Reverted, ByPaths},
		"an old line that never had what the branch removes": {
			`on main; git branch old; line a 2 one; git branch -f x; on old; line a 2 two; git revert --no-edit HEAD; on x; git revert --no-edit HEAD; on main; git merge -q --no-edit old`, NotLanded, ""},
		"reverted after other edits to the file": {
			`line a 2 one; squash; line a 20 other; git revert --no-edit HEAD~`, Reverted, ByPaths},
		"reverted together with another edit": {
			`line a 2 one; squash; git revert -n HEAD; line a 20 other`, Reverted, ByPaths},
		"reverted commit by commit": {
			`line a 2 one; line b 2 two; on main; line c 1 other; git cherry-pick main..x; git revert --no-edit HEAD HEAD~`, Reverted, ByPaths},
		"reverted after its file was renamed": {
			`line a 2 one; squash; git mv a moved; commit; git revert --no-edit HEAD~`, Reverted, ByPaths},
		"its new file was renamed": {
			`echo new >new; commit; squash; git mv new moved; commit`, ChangedSince, ByPaths},
		"its new file was renamed, and then deleted": {
			`echo new >new; commit; squash; git mv new moved; commit; rm moved; commit`, Reverted, ByPaths},
		"its rename was reverted": {
			`git mv a moved; commit; squash; git revert --no-edit HEAD`, Reverted, ByPaths},
		"squashed into a line that a merge dropped for main's own edit": {
			`line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; on main; line a 2 other; git merge -q --no-edit -s ours next`, Reverted, ByPaths},
		"reverted in part": {
			`line a 2 one; line b 2 two; squash; git checkout -q HEAD~ b; commit`, ChangedSince, ByPaths},
		"reverted, and landed again over other edits": {
			`line a 2 one; squash; git revert --no-edit HEAD; line a 20 other; squash`, Landed, ByReplay},
		"a mode on one side and lines on the other": {
			`chmod +x a; commit; on main; line a 20 other; squash`, Landed, ByReplay},
		"edits that touch, which git calls a conflict": {
			`line a 2 one; on main; line a 3 two; line a 2 one`, NotLanded, ""},
		"a new file in a folder that the base moved": {
			`line a 2 one; echo new >dir/new; commit; on main; git mv dir moved; line a 20 other; mkdir dir; echo new >dir/new; line a 2 one`, NotLanded, ""},
		"a folder moved, while the base adds a file to it": {
			`git mv dir moved; line a 2 one; on main; echo new >dir/new; line a 20 other; mkdir moved; git mv dir/d moved; line a 2 one`, NotLanded, ""},
		"each side renames one file to another name": {
			`git mv b ours; line a 2 one; on main; git mv b theirs; line a 20 other; cp theirs ours; line a 2 one`, NotLanded, ""},
		"a symlink with another target": {
			`ln -s a link; commit; on main; ln -s b link; commit`, NotLanded, ""},
		"a replace ref that makes it an ancestor": {
			`line a 2 one; on main; line b 2 other; git replace --graft main x`, NotLanded, ""},
		"a graft that makes it an ancestor": {
			`line a 2 one; on main; line b 2 other; mkdir -p .git/info; echo $(git rev-parse main x) >.git/info/grafts`, NotLanded, ""},
		"a squash dated before the branch": {
			`line a 2 one; GIT_COMMITTER_DATE='2001-01-01 00:00' squash; line b 2 other`, Landed, ByPaths},
		"a base that merged an unrelated history": {
			`line a 2 one; on --orphan other; echo z >z; commit; on main; git merge -q --no-edit --allow-unrelated-histories other; squash`, Landed, ByPaths},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), testrepo.Init(t)
			first := r.Commit("first", "a", numbered("a"), "b", numbered("b"), "c", "c\n", "dir/d", numbered("d"))
			r.Sh(functions + test.script)
			result := check(r, "x")
			is.Equal(result.Verdict, test.verdict)
			is.Equal(result.Proof, test.proof)

			// An older branch has more of history read, which must not matter.
			together, err := Check(t.Context(), r.Dir, r.Tip("main"), []string{r.Tip("x"), r.Git("commit-tree", "-p", first, "-m", "old", "main:")})
			is.NoErr(err)
			is.Equal(together[0], result)
		})
	}
}

func TestWitnessAtAnyDepth(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.Init(t)
	var history testrepo.History
	history.Commit("x", history.Commit("main", "", "a", "old"), "a", "new")
	history.Commit("main", "", "a", "new")
	for range 12_000 {
		history.Commit("main", "")
	}
	history.Import(r)
	is.Equal(check(r, "x").Verdict, Landed)
}

func TestCheckRefusesNames(t *testing.T) {
	_, err := Check(context.Background(), ".", "main", []string{"--all"})
	is.New(t).True(strings.Contains(err.Error(), "full commit ID"))
}
