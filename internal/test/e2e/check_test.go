package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// Each script makes the branch x. It then has the verdict and the holds, and goes only with the flag.
func TestBranchHazards(t *testing.T) {
	const plain, never = "", "never"
	for name, test := range map[string]struct{ script, verdict, proof, holds, goesWith string }{
		"two commits squashed":            {`work; squash`, "landed", "paths", "", plain},
		"squashed, and a file edited":     {`work; squash; line a 20 later; push`, "changed-since", "paths", "changed-since", "--history"},
		"squashed, and reverted":          {`work; squash; git revert --no-edit HEAD; push`, "reverted", "paths", "reverted", never},
		"reverted, and still pushed":      {`work; squash; git revert --no-edit HEAD; push; git push -q origin x`, "reverted", "paths", "reverted", never},
		"reverted, and landed again":      {`work; squash; git revert --no-edit HEAD; git revert --no-edit HEAD; push`, "landed", "paths", "", plain},
		"pushed, abandoned and pruned":    {`work; drop`, "not-landed", "", "unpushed not-landed", never},
		"pushed, and still in review":     {`work`, "not-landed", "", "only-pushed", "--include-pushed"},
		"squashed, and still pushed":      {`work; squash; git push -q origin x`, "landed", "paths", "", plain},
		"never pushed, same content":      {`on -c x; line a 2 one; on main; line a 2 one; push`, "landed", "paths", "unpushed", "--include-unpushed"},
		"its upstream is main":            {`on -c x origin/main; line a 2 one; on main; line a 2 one; push`, "landed", "paths", "unpushed", "--include-unpushed"},
		"its upstream is another's, gone": {`git push -q origin main:other; on -c x origin/other; line a 2 one; on main; line a 2 one; push; x=other drop`, "landed", "paths", "unpushed", "--include-unpushed"},
		"merged by a merge commit":        {`work; on main; git merge -q --no-ff --no-edit x; push`, "landed", "ancestor", "", plain},
		"then only re-indents":            {`work; squash; on x; line a 2 '  one'`, "not-landed", "", "unpushed not-landed", never},
		"then changes a mode":             {`work; squash; on x; chmod +x a; commit`, "not-landed", "", "unpushed not-landed", never},
		"then takes one line back":        {`work; squash; on x; line b 2 32`, "not-landed", "", "unpushed not-landed", never},
		"rebased, then one taken back":    {`work; on main; line b 20 other; git cherry-pick main..x; push; drop; on x; git revert --no-edit HEAD`, "not-landed", "", "unpushed not-landed", never},
		"only reverts main's latest":      {`line a 2 one; push; on -c x; git revert --no-edit HEAD; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"its merge has an edit":           {`work; on main; line a 20 other; push; on x; git merge -q --no-commit main; echo own >own; commit; push; on main; git cherry-pick main..x^; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"half of a rename":                {`on -c x; git mv a c; commit; push; on main; cp a c; commit; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"merged main twice":               {`work; for n in 20 25; do on main; line a $n other; push; on x; git merge -q --no-edit main; done; push; squash`, "landed", "paths", "", plain},
		"main changed other lines":        {`work; on main; line a 20 other; squash`, "landed", "replay", "", plain},
		"a driver that keeps ours":        {`echo '* merge=ours' >.gitattributes; git config merge.ours.driver true; commit; work; on main; line a 2 x; line b 2 y; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"a textconv that hides it":        {`echo '* diff=hide' >.gitattributes; git config diff.hide.textconv 'echo same; :'; commit; work; on main; line a 2 x; line b 2 y; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"only a submodule pointer moves":  {`git config diff.ignoreSubmodules all; printf '[submodule "s"]\npath = s\nurl = ./s\nignore = all\n' >.gitmodules; git add .gitmodules; point() { git update-index --add --cacheinfo "160000,$(git rev-parse $1),s"; git reset -q --soft $(git commit-tree -p HEAD -m point $(git write-tree)); }; point HEAD; on -c x; point HEAD; push; on main; line a 2 x; push; drop`, "not-landed", "", "unpushed not-landed", never},
		"an orphan branch":                {`on --orphan x; echo o >o; commit; push`, "unknown", "", "unknown", never},
		"only local main has it":          {`work; drop; on main; git merge -q --squash x; commit`, "not-landed", "", "unpushed not-landed", never},
		"created a minute ago":            {`git branch x`, "landed", "ancestor", "grace", "--grace=0"},
		"deleteMerged is off":             {`work; squash; git config branch.x.deleteMerged false`, "landed", "paths", "protected", never},
		"a protect setting":               {`work; squash; git config shepherd.protect 'y, x*'`, "landed", "paths", "protected", never},
		"a protect setting in full":       {`work; squash; git config shepherd.protect refs/heads/x`, "landed", "paths", "protected", never},
		"the team's protect setting":      {`work; squash; printf '\357\273\277[shepherd]\r\n\r\n  protect = x\r\n  history = true\r\n' >.shepherdconfig; commit; push; rm .shepherdconfig`, "landed", "paths", "protected", never},
		"an alias points at it":           {`work; squash; git symbolic-ref refs/heads/alias refs/heads/x`, "landed", "paths", "protected", never},
		"a kept branch's upstream":        {`work; squash; on -c upper --track x; line a 9 more`, "landed", "paths", "upstream", never},
		"checked out in a worktree":       {`work; squash; git worktree add -q ../other x`, "landed", "paths", "checked-out", never},
		"being rebased in a worktree":     {`work; squash; git worktree add -q ../other x; git -C ../other rebase -x false HEAD~ || :`, "landed", "paths", "checked-out", never},
		"being bisected in a worktree":    {`work; squash; git worktree add -q ../other x; git -C ../other bisect start HEAD HEAD~3`, "landed", "paths", "checked-out", never},
		"a tag of the same name":          {`work; drop; git tag x main`, "not-landed", "", "unpushed not-landed", never},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			play(r, "x", test.script+"; on main")
			tip := r.Tip("x")

			judged := testrepo.JSON[report.Landed](r, "landed", "x").Branches[0]
			is.Equal(judged.Verdict, test.verdict)
			is.Equal(judged.Proof, test.proof)
			is.Equal(holdCodes(standingOf(r, "x").Holds), test.holds)
			if test.proof != "" {
				r.Sh(testrepo.JSON[report.Why](r, "why", "x").Confirm)
			}

			if test.goesWith == plain {
				is.Equal(reapAsPlanned(r), []string{"control", "x"})
				is.Equal(r.Tip("x"), "")
				return
			}
			otherFlags := slices.DeleteFunc([]string{"--history", "--include-pushed", "--include-unpushed", "--grace=0"}, func(f string) bool { return f == test.goesWith })
			is.Equal(reapAsPlanned(r, otherFlags...), []string{"control"})
			is.Equal(r.Tip("x"), tip)
			if test.goesWith != never {
				is.Equal(reapAsPlanned(r, test.goesWith), []string{"x"})
			}
		})
	}
}

func TestProtectedBranchesStay(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `git branch develop; git branch release/1.2; git branch release/1/rc; git branch named; git branch next; on --detach`)
	is.Equal(standingOf(r, "develop").State, "held")
	is.Equal(reapAsPlanned(r, append(everyFlag, "--base", "named", "--protect", "ne[x]t")...), []string{"control"})
	r.Git("branch", "-m", "main", "mine")
	r.Sh(`git push -q origin mine; git remote set-head origin mine`)
	is.Equal(reapAsPlanned(r, append(everyFlag, "--base", "named")...), []string{"next"}) // mine is the default branch
}

func TestOddBranchNames(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	names := []string{"$(x)", "a\"b", "a#b", "a,b", "control", "feat.v1.2", "help", "ü/日本"}
	for i, name := range names {
		if name != "control" {
			r.Branch(name, "f"+strings.Repeat("x", i), name)
			r.Squash(name)
		}
	}
	r.Git("config", "branch.a#b.description", "two\nlines; [branch \"main\"]")
	config := strings.Split(r.Git("config", "--local", "--list"), "\n")

	is.Equal(reapAsPlanned(r, "help"), []string{"help"})
	is.Equal(len(reapAsPlanned(r)), len(names)-1)
	is.Equal(r.Git("config", "--get-regexp", "^branch"), "branch.main.remote origin\nbranch.main.merge refs/heads/main")

	r.Shepherd("undo")
	r.Shepherd("undo")
	is.Equal(len(strings.Fields(r.Git("for-each-ref", "--format=%(refname)", "refs/heads"))), len(names)+1)
	is.Equal(slices.Sorted(strings.SplitSeq(r.Git("config", "--local", "--list"), "\n")), slices.Sorted(slices.Values(config)))
}

func TestDamageIsUnknown(t *testing.T) {
	const lose = `lose() { id=$(git rev-parse "$1"); rm ".git/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-)"; }; `
	for name, script := range map[string]string{
		"a missing tip":            `work; squash; lose x`,
		"a missing commit":         `work; squash; lose x~`,
		"a missing parent":         `work; squash; on x; git merge -q --no-edit $(git commit-tree -p $(git commit-tree -p x~2 -m side x~2:) -m side x~2:); on main; lose x^2~`,
		"a missing tree":           `work; squash; lose x~:`,
		"a missing subtree":        `on -c x; mkdir d; echo 1 >d/f; commit; echo 2 >d/f; commit; push; squash; lose x~:d`,
		"a blob missing in replay": `work; on main; line a 20 other; squash; lose x:a`,
		"a tree missing in main":   `work; on main; mkdir d; echo 1 >d/f; commit; echo 2 >d/f; commit; squash; lose main~2:d; git branch -D control; x=control; on -c control; echo 2 >c2; commit; push; squash`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			play(r, "x", lose+script)
			is.Equal(standingOf(r, "x").Verdict, "unknown")
			is.Equal(reapAsPlanned(r, everyFlag...), []string{"control"})
		})
	}
}

func TestGitFailingHalfWay(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `work; squash; on x; echo more >z; commit; on main; git branch merged main~`)
	for _, cut := range []string{`head -c 300; exit 128`, `head -c 300; exit 0`} {
		broken := withGitShim(r, `case "$*" in *diff-tree*) "$git" "$@" | `+cut+`;; esac`)
		is.Equal(standingOf(broken, "x").Verdict, "unknown")
		is.Equal(standingOf(broken, "merged").Verdict, "landed")
	}
}

func TestShallowClone(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `work; squash; git push -q origin x`)
	shallow := r.Clone("--depth=1", "--no-single-branch")
	shallow.Git("branch", "x", "origin/x")
	play(shallow, "recent", `on -c recent; line a 9 new; push; squash`)
	is.Equal(standingOf(shallow, "x").Verdict, "unknown")
	is.Equal(reapAsPlanned(shallow, everyFlag...), []string{"recent"})
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `work; on main; line a 20 other; squash; git push -q origin x control`)
	r.Origin.Git("config", "uploadpack.allowFilter", "true")
	partial := r.Clone("--filter=blob:none")
	partial.Sh(`git branch x origin/x; git branch control origin/control`)
	objects := partial.Git("count-objects", "-v")
	is.Equal(standingOf(partial, "x").Verdict, "unknown") // its replay needs blobs
	is.Equal(standingOf(partial, "control").Verdict, "landed")
	partial.Shepherd("why", "x")
	is.Equal(partial.Git("count-objects", "-v"), objects)
}

func TestWhyShowsWhatTheBaseLacks(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r, "x", `work; squash; on x; line a 9 'stranded\x1b[2J'; on main`)
	why := r.Shepherd("why", "x")
	is.True(strings.Contains(why, `+stranded\x1b[2J`))
	is.True(!strings.Contains(why, "+one")) // that part has landed
	is.True(strings.Contains(why, "git shepherd discard x"))

	play(r, "wide", `on -c wide; mkdir d; for f in 1 2 3 4 5 6 7 8 '* $9'; do echo >"d/$f"; done; commit; push; squash`)
	confirm := testrepo.JSON[report.Why](r, "why", "wide").Confirm
	r.At(r.Path("d")).Sh(confirm)
	play(r, "", `on -c other main~; mkdir d; echo other >d/1; commit; on main`)
	wrong := strings.ReplaceAll(confirm, r.Tip("wide")[:12], "other")
	is.True(testrepo.Run(t, r.At(r.Path("d")).Command("sh", "-c", wrong)).Code != 0) // the command can fail
}
