package landed

import (
	"testing"

	"github.com/matryer/is"
)

// verdictTests gives the verdict on the branch x against main, after a script of play's.
var verdictTests = map[string]struct {
	script  string
	verdict Verdict
	proof   Proof
}{
	"a rebased run over other edits": {
		script:  `line a 2 one; line a 10 two; on main; line a 20 other; pick main..x`,
		verdict: Landed, proof: ByReplay,
	},
	"a rebased run over other edits, and then the last is taken back": {
		script:  `line a 2 one; line a 10 two; on main; line a 20 other; pick main..x; on x; revert HEAD`,
		verdict: NotLanded,
	},
	"both commits landed in the other order, and one is taken back": {
		script:  `line a 2 one; line b 2 two; on main; pick x x~; on x; revert HEAD`,
		verdict: NotLanded,
	},
	"all three commits landed, the taking back too": {
		script:  `line a 2 one; line b 2 two; revert HEAD; on main; line c 1 other; pick main..x`,
		verdict: Landed, proof: ByPaths,
	},
	"a scratch file that came and went": {
		script:  `echo x >scratch; line a 2 one; rm scratch; commit; squash`,
		verdict: Landed, proof: ByPaths,
	},
	"commits that cancel out": {
		script:  `line a 2 one; revert HEAD; on main; line b 2 other`,
		verdict: NotLanded,
	},
	"commits that cancel out, as the base's do": {
		script:  `line a 2 one; revert HEAD; on main; line a 3 other; revert HEAD`,
		verdict: NotLanded,
	},
	"the same content on a line that left before the merge-base": {
		script: `on main; git branch old; line b 2 base; git branch -f x; on x; line a 2 one; on old
			line a 2 one; on main; merge -s ours old`,
		verdict: NotLanded,
	},
	"squashed into a line that was merged later": {
		script: `line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; line a 2 later
			on main; line b 1 other; merge next`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"squashed into a line that a merge dropped": {
		script: `line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; on main
			line b 1 other; merge -s ours next`,
		verdict: Reverted, proof: ByPaths,
	},
	"an old line that never had what the branch removes": {
		script: `on main; git branch old; line a 2 one; git branch -f x; on old; line a 2 two; revert HEAD; on x
			revert HEAD; on main; merge old`,
		verdict: NotLanded,
	},
	"reverted after other edits to the file": {
		script:  `line a 2 one; squash; line a 20 other; revert HEAD~`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted together with another edit": {
		script:  `line a 2 one; squash; git revert -n HEAD; line a 20 other`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted commit by commit": {
		script:  `line a 2 one; line b 2 two; on main; line c 1 other; pick main..x; revert HEAD HEAD~`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted after its file was renamed": {
		script:  `line a 2 one; squash; git mv a moved; commit; revert HEAD~`,
		verdict: Reverted, proof: ByPaths,
	},
	"its new file was renamed": {
		script:  `echo new >new; commit; squash; git mv new moved; commit`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"its new file was renamed, and then deleted": {
		script:  `echo new >new; commit; squash; git mv new moved; commit; rm moved; commit`,
		verdict: Reverted, proof: ByPaths,
	},
	"its rename was reverted": {
		script:  `git mv a moved; commit; squash; revert HEAD`,
		verdict: Reverted, proof: ByPaths,
	},
	"squashed into a line that a merge dropped for main's own edit": {
		script: `line a 2 one; on -c next main; git merge -q --squash x; git commit -qm squash; on main
			line a 2 other; merge -s ours next`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted in part": {
		script:  `line a 2 one; line b 2 two; squash; git checkout -q HEAD~ b; commit`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"reverted, and landed again over other edits": {
		script:  `line a 2 one; squash; revert HEAD; line a 20 other; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"a mode on one side and lines on the other": {
		script:  `chmod +x a; commit; on main; line a 20 other; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"edits that touch, which git calls a conflict": {
		script:  `line a 2 one; on main; line a 3 two; line a 2 one`,
		verdict: NotLanded,
	},
	"a new file in a folder that the base moved": {
		script: `line a 2 one; echo new >dir/new; commit; on main; git mv dir moved; line a 20 other; mkdir dir
			echo new >dir/new; line a 2 one`,
		verdict: NotLanded,
	},
	"a folder moved, while the base adds a file to it": {
		script: `git mv dir moved; line a 2 one; on main; echo new >dir/new; line a 20 other; mkdir moved
			git mv dir/d moved; line a 2 one`,
		verdict: NotLanded,
	},
	"each side renames one file to another name": {
		script: `git mv b ours; line a 2 one; on main; git mv b theirs; line a 20 other; cp theirs ours
			line a 2 one`,
		verdict: NotLanded,
	},
	"each side renames one file, the base in two commits": {
		script: `git mv b ours; line a 2 one; on main; cp b theirs; commit; rm b; line a 20 other
			cp theirs ours; line a 2 one`,
		verdict: NotLanded,
	},
	"a symlink with another target": {
		script:  `ln -s a link; commit; on main; ln -s b link; commit`,
		verdict: NotLanded,
	},
	"a replace ref that makes it an ancestor": {
		script:  `line a 2 one; on main; line b 2 other; git replace --graft main x`,
		verdict: NotLanded,
	},
	"a graft that makes it an ancestor": {
		script: `line a 2 one; on main; line b 2 other; mkdir -p .git/info
			echo $(git rev-parse main x) >.git/info/grafts`,
		verdict: NotLanded,
	},
	"a squash dated before the branch": {
		script:  `line a 2 one; GIT_COMMITTER_DATE='2001-01-01 00:00' squash; line b 2 other`,
		verdict: Landed, proof: ByPaths,
	},
	"a base that merged an unrelated history": {
		script: `line a 2 one; on --orphan other; echo z >z; commit; on main
			merge --allow-unrelated-histories other; squash`,
		verdict: Landed, proof: ByPaths,
	},
	"its deletion was squashed": {
		script:  `rm b; commit; squash`,
		verdict: Landed, proof: ByPaths,
	},
	"its deletion was squashed beside an unrelated new file": {
		script:  `rm b; commit; on main; rm b; seq 100 130 >new; commit`,
		verdict: Landed, proof: ByPaths,
	},
	"the base moved the file that it deletes": {
		script:  `rm b; commit; on main; git mv b dir/b; commit`,
		verdict: NotLanded,
	},
	"the base moved and edited the file that it deletes": {
		script:  `rm b; commit; on main; git mv b dir/b; line dir/b 3 edited`,
		verdict: NotLanded,
	},
	"the base moved the file that it deletes over another": {
		script:  `rm b; commit; on main; git mv -f b a; commit`,
		verdict: NotLanded,
	},
	"the base moved the file that it deletes in two commits": {
		script:  `rm b; commit; on main; cp b dir/b; commit; rm b; commit`,
		verdict: NotLanded,
	},
	"its edit landed in the commit that moved the file it deletes": {
		script:  `rm b; line a 2 one; on main; line a 20 other; git mv b dir/b; line a 2 one`,
		verdict: NotLanded,
	},
	"its new file was moved and edited at once": {
		script:  `seq 30 >new; commit; squash; git mv new moved; line moved 3 edited`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"squashed into a side line that later deleted the file": {
		script: `on -c side; seq 30 >new; commit; git branch -f x; on x; line new 2 one; on side; line b 2 side; pick x
			rm new; commit; on main; line a 1 other; merge side`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"a side line merged the base, and was merged back": {
		script: `git branch side; line a 2 one; squash; on side; line b 1 side; merge main; on main
			line a 20 other; merge --no-ff side`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"reverted on a side line that is merged later": {
		script:  `line a 2 one; squash; on -c side; revert HEAD; on main; line b 1 other; merge side`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted and restored on a side line": {
		script:  `line a 2 one; squash; on -c side; revert HEAD; revert HEAD; on main; line a 20 other; merge side`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"squashed and reverted on a side line": {
		script: `line a 2 one; on -c side main; git merge -q --squash x; commit; line a 20 other; revert HEAD~
			on main; line b 1 other; merge side`,
		verdict: Reverted, proof: ByPaths,
	},
	"reverted, and its line came back in another place": {
		script:  `line a 2 one; squash; revert HEAD; line a 9 one`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"the base later returns to a draft": {
		script:  `line c 1 2; line c 1 3; squash; line c 1 4; line c 1 2`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"the base returns to a draft at once": {
		script:  `line c 1 2; line c 1 3; squash; line c 1 2`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"the base later makes an edit that the branch tried": {
		script: `line a 2 one; line c 1 on; revert HEAD; GIT_COMMITTER_DATE='2090-01-01 00:00' squash
			line c 1 other; line c 1 on`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"both commits landed, and the first is taken back": {
		script:  `line a 2 one; line a 10 two; on main; line a 20 other; pick main..x; on x; revert HEAD~`,
		verdict: NotLanded,
	},
	"both commits landed, and a part of the first is taken back": {
		script: `edit a 2 one; line a 6 more; line b 2 two; on main; line a 20 other; pick main..x; on x
			line a 6 'a 6'`,
		verdict: NotLanded,
	},
	"both commits landed, and the first one's mode is taken back": {
		script:  `chmod +x a; commit; line b 2 two; on main; line a 20 other; pick main..x; on x; revert HEAD~`,
		verdict: NotLanded,
	},
	"the commits landed far apart, and the last is taken back": {
		script:  `line a 2 one; line a 10 two; on main; pick x~; line a 20 other; pick x; on x; later; revert HEAD`,
		verdict: NotLanded,
	},
	"two commits landed as one, and both are taken back": {
		script: `line a 2 one; line a 2 two; line a 2 three; on main; line b 1 other; pick x~2; line a 2 three
			on x; line a 2 one`,
		verdict: NotLanded,
	},
	"squashed in a batch": {
		script:  `line a 2 one; on main; line a 20 other; edit b 2 batch; line a 2 one`,
		verdict: Landed, proof: ByWithin,
	},
	"squashed in a batch, and then reverted": {
		script:  `line a 2 one; on main; line a 20 other; edit b 2 batch; line a 2 one; revert HEAD`,
		verdict: Reverted, proof: ByWithin,
	},
	"squashed in a batch after the base got one of its hunks": {
		script: `edit a 2 one; line a 10 two; on main; edit a 2 one; line a 20 other; edit b 2 batch
			line a 10 two`,
		verdict: Landed, proof: ByWithin,
	},
	"a batch that has only one of its files": {
		script: `edit a 2 one; line b 2 two; on main; line a 20 other; line b 20 other; edit c 1 batch
			line a 2 one`,
		verdict: NotLanded,
	},
	"a batch with another edit of the same size": {
		script:  `line a 2 one; on main; line a 20 other; edit c 1 batch; line a 2 two`,
		verdict: NotLanded,
	},
	"a batch that turns the base's file into its folder": {
		script: `mkdir new; echo new >new/f; line a 2 one; on main; echo file >new; line a 20 other; rm new
			mkdir new; echo new >new/f; line a 2 one`,
		verdict: NotLanded,
	},
	"the base has its edit only among others, and then a run of commits changes nothing": {
		script: `line a 2 draft; line a 2 one; on main; edit a 20 other; line a 2 one
			chmod +x a; commit; chmod -x a; commit`,
		verdict: NotLanded,
	},
	"the base copied and edited the file that it deletes, and then deleted it": {
		script:  `rm b; commit; on main; cp b other; line other 1 edited; rm b; commit`,
		verdict: NotLanded,
	},
	"the base copied and edited the file that it deletes long before": {
		script: `rm b; commit; on main; cp b dir/b; line dir/b 1 edited; for i in 1 2 3 4; do line a $i z; done
			rm b; commit`,
		verdict: NotLanded,
	},
	"the base copied the last two thirds of the many files that it deletes, and then deleted them all": {
		script: `on main; mkdir old; for i in $(seq 100 399); do echo $i >old/$i; done; commit; on -C x
			rm -r old; commit; on main; mkdir new; cp old/[23]* new; commit; rm -r old; commit`,
		verdict: NotLanded,
	},
	"the base deleted the file, and then added it elsewhere": {
		script:  `rm b; commit; on main; rm b; commit; git show HEAD~:b >dir/b; commit`,
		verdict: NotLanded,
	},
	"the base moved the file that it deletes, and changed its line endings": {
		script:  `rm b; commit; on main; awk '{ printf "%s\r\n", $0 }' b >b.bat; rm b; commit`,
		verdict: NotLanded,
	},
	"its deletion of an empty file, after the base added another": {
		script:  `on main; touch keep; commit; on -C x; rm keep; commit; on main; touch init; commit; squash`,
		verdict: Landed, proof: ByPaths,
	},
	"its deletion of two files, after the base added one that is alike": {
		script:  `rm a b; commit; on main; cp b dir/b; commit; squash`,
		verdict: Landed, proof: ByPaths,
	},
	"its new file was copied, and then deleted": {
		script:  `seq 30 >new; commit; squash; cp new moved; commit; rm new; commit`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"reverted after one of its new files was copied": {
		script:  `seq 30 >new; seq 50 60 >more; commit; squash; cp new copy; commit; revert HEAD~`,
		verdict: Reverted, proof: ByPaths,
	},
	"its removal of a line was reverted, and landed again with a fix": {
		script:  `grep -vx 'a 5' a >new; mv new a; commit; squash; revert HEAD; git checkout -q x a; line a 20 fix`,
		verdict: ChangedSince, proof: ByPaths,
	},
	"its removal of a line was reverted twice": {
		script: `grep -vx 'a 5' a >new; mv new a; commit; squash; revert HEAD; git checkout -q x a; line a 20 fix
			revert HEAD`,
		verdict: Reverted, proof: ByPaths,
	},
	"its removal of a line was reverted, and the line was edited": {
		script:  `grep -vx 'a 5' a >new; mv new a; commit; squash; revert HEAD; line a 5 other`,
		verdict: Reverted, proof: ByPaths,
	},
	"it renames a file that the base edited": {
		script:  `git mv a new; commit; on main; line a 20 other; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"it renames and edits a file that the base edited": {
		script:  `git mv a new; git mv b dir/b; line new 2 one; on main; line a 20 other; line b 9 other; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"it renames a file that the base edited, in a batch": {
		script:  `git mv a new; commit; on main; line a 20 other; git mv a new; line b 1 batch`,
		verdict: Landed, proof: ByWithin,
	},
	"it renames a file that the base edited, and is reverted": {
		script:  `git mv a new; commit; on main; line a 20 other; squash; revert HEAD`,
		verdict: Reverted, proof: ByReplay,
	},
	"it moves and edits a hundred files, of which the base edited many": {
		script: `on main; mkdir old; for i in $(seq 100); do seq -f "$i %g" 30 >old/$i; done; commit; on -C x
			git mv old new; for f in new/*; do echo moved >>$f; done; commit
			on main; for f in old/[12]?; do edit $f 2 other; done; commit; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"it renames and copies a file, and git would take the base's edit to the copy": {
		script: `cp a copy; git mv a dir/a; commit; on main; line a 20 other
			git mv a dir/a; git checkout -q x copy; commit`,
		verdict: NotLanded,
	},
	"it renames and rewrites a file, and git would take the base's edit to a closer copy": {
		script: `cp a copy; edit copy 1 one; git mv a dir/a; edit dir/a 1,11 x; commit; on main; line a 20 other
			git mv a dir/a; edit dir/a 1,11 x; git checkout -q x copy; commit`,
		verdict: NotLanded,
	},
	"it moves a folder of equal files, of which the base edited one": {
		script: `on main; cp dir/d dir/e; commit; on -C x; git mv dir new; commit
			on main; line dir/e 20 other; squash`,
		verdict: Landed, proof: ByReplay,
	},
	"the base made its rename, but not its edit": {
		script:  `git mv a new; line new 2 one; on main; line a 20 other; git mv a new; commit`,
		verdict: NotLanded,
	},
	"it renames a file, and takes back an edit that the base has": {
		script: `line a 2 one; on main; pick x; line a 20 other; git mv a new; commit; on x; revert HEAD
			git mv a new; commit`,
		verdict: NotLanded,
	},
	"replayed in a file that has since been marked as binary": {
		script:  `line a 2 one; on main; line a 20 other; squash; echo 'a binary' >.gitattributes; commit`,
		verdict: Landed, proof: ByReplay,
	},
	"its file became a folder, to which the squash adds": {
		script:  `rm a; mkdir a; echo 1 >a/x; commit; on main; git merge -q --squash x; echo 2 >a/y; commit`,
		verdict: Landed, proof: ByPaths,
	},
	"a stack squashed in parts": {
		script: `line a 2 parent; git branch parent; line a 2 child; squash parent; line a 20 other
			line a 2 child`,
		verdict: Landed, proof: ByPieces,
	},
	"a stack of three squashed in parts": {
		script: `line a 2 one; line a 2 two; line a 2 three; on main; line a 20 other; line a 2 one
			line a 25 other; line a 2 two; line a 28 other; line a 2 three`,
		verdict: Landed, proof: ByPieces,
	},
	"a stack whose first part's file changed since": {
		script: `edit b 2 parent; line a 2 parent; git branch parent; line a 2 child; squash parent
			edit b 2 other; line a 20 other; line a 2 child`,
		verdict: ChangedSince, proof: ByPieces,
	},
	"a stack whose last part replaces the first": {
		script: `line a 2 parent; git branch parent; edit a 2 'a 2'; line a 10 child; squash parent
			line a 20 other; edit a 2 'a 2'; line a 10 child`,
		verdict: Landed, proof: ByPieces,
	},
	"a stack whose last part was reverted": {
		script: `line a 2 parent; git branch parent; line a 2 child; squash parent; line a 20 other
			line a 2 child; revert HEAD`,
		verdict: Reverted, proof: ByPieces,
	},
	"a stack of which only the last part landed": {
		script:  `line a 2 parent; line a 10 child; on main; line a 20 other; pick x`,
		verdict: NotLanded,
	},
	"a stack whose first part was reverted": {
		script:  `line a 2 parent; line a 10 child; on main; line a 20 other; pick x~; revert HEAD; pick x`,
		verdict: NotLanded,
	},
}

func TestVerdicts(t *testing.T) {
	for name, test := range verdictTests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, test.script)
			result := check(r)
			is.Equal(result.Verdict, test.verdict)
			is.Equal(result.Proof, test.proof)

			// An older branch has more of history read, which must not matter.
			older := r.Sh(`git commit-tree -m old -p $(git rev-list --max-parents=0 x) main:`)
			together, err := Check(t.Context(), r.Dir, result.Base, []string{result.Tip, older})
			is.NoErr(err)
			is.Equal(together[0], result)
		})
	}
}
