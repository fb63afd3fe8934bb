package landed

import (
	"errors"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestWitnessAtAnyDepth(t *testing.T) {
	t.Parallel()
	r := testrepo.Init(t)
	var history testrepo.History
	history.Commit("x", history.Commit("main", "", "a", "old"), "a", "new")
	history.Commit("main", "", "a", "new")
	for range 12_000 {
		history.Commit("main", "")
	}
	history.Import(r)
	is.New(t).Equal(check(r).Verdict, Landed)
}

func TestWitnessIsTheEarliestOnTheFirstParentLine(t *testing.T) {
	t.Parallel()
	r := play(t, `git branch side; line a 2 one; squash; git branch squashed
		on side; line b 1 side; merge main; on main; line a 20 other; revert HEAD; merge --no-ff side`)
	is.New(t).Equal(check(r).Witness, r.Tip("squashed"))
}

func TestCheckRefusesNames(t *testing.T) {
	_, err := Check(t.Context(), ".", "main", []string{"--all"})
	is.New(t).True(strings.Contains(err.Error(), "full commit ID"))
}

func TestCheckBranch(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, `line a 2 one; git tag x main; git worktree add -q --detach .git/linked refs/heads/x; on main`)

	result, err := CheckBranch(t.Context(), r.Path("dir"), "main", "x")
	is.NoErr(err)
	is.Equal(result.Verdict, NotLanded) // the branch wins over the tag

	ofHead, err := CheckBranch(t.Context(), r.Path(".git/linked"), "main", "HEAD")
	is.NoErr(err)
	is.Equal(ofHead.Tip, result.Tip) // HEAD is that of the worktree

	_, err = CheckBranch(t.Context(), r.Dir, "main", "--all")
	is.True(errors.Is(err, ErrNoSuchCommit))
	_, err = CheckBranch(t.Context(), testrepo.TempDir(t), "main", "x")
	is.True(errors.Is(err, ErrNotRepository))
}

func TestSeveralBases(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, `line a 2 one; on -c open main; line b 2 two; on -c develop main; line c 1 develop; pick x
		on --orphan unrelated; echo z >z; commit; on main; pick x; revert HEAD`)
	results, err := Judge(t.Context(), Request{
		Dir:   r.Dir,
		Bases: []string{r.Tip("main"), r.Tip("unrelated"), r.Tip("develop")},
		Tips:  []string{r.Tip("x"), r.Tip("open")},
	})
	is.NoErr(err)
	is.Equal(results[0].Verdict, Landed)
	is.Equal(results[0].Base, r.Tip("develop"))
	is.Equal(results[1].Verdict, NotLanded)
	is.Equal(results[1].Base, r.Tip("main"))
}

func TestCarried(t *testing.T) {
	for name, test := range map[string]struct {
		script  string
		verdict Verdict
	}{
		"a reviewer mended it":       {script: `line a 2 typo; squash head`, verdict: ChangedSince},
		"the request was reverted":   {script: `line a 2 typo; squash head; revert HEAD`, verdict: Reverted},
		"the request is open":        {script: `line a 2 typo`, verdict: NotLanded},
		"the reviewer dropped it":    {script: `revert HEAD; line b 2 other; squash head`, verdict: NotLanded},
		"it has a commit of its own": {script: `line a 2 typo; squash head; on x; line a 9 more`, verdict: NotLanded},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, `line a 2 tpyo; on -c head; `+test.script)
			result := check(r, "main", "head")
			is.Equal(result.Verdict, test.verdict)
			if test.verdict != NotLanded {
				is.Equal(result.Proof, ByCarried)
				is.Equal(result.From, r.Tip("head"))
			}
		})
	}
}

func TestCarriedOnlyIfTheWorkIsLeft(t *testing.T) {
	const feature = `seq 100 140 >new; line a 2 feature; on -c head; `
	for name, test := range map[string]struct {
		script  string
		carried bool
		dropped string
	}{
		"taken back, with another line of a shared file":  {script: feature + `revert HEAD; line a 20 fix`},
		"taken back, with the same line of a shared file": {script: feature + `revert HEAD; line a 2 fix`},
		"only the line of a shared file is left":          {script: feature + `rm new; commit`},
		"undone, with the next line mended": {
			script: `line a 2 one; on -c head; revert HEAD; line a 3 typo`,
		},
		"a removal is undone": {
			script: `sed -i.old 2d a; rm a.old; commit; on -c head; revert HEAD; line a 9 z`,
		},
		"one line stands where many were added": {
			script: `seq 40 >>a; commit; on -c head; revert HEAD; echo fix >>a; commit`,
		},
		"undone, and a like line is changed in another file": {
			script: `line a 2 'a 2 on'; on -c head; revert HEAD; line b 9 on`,
		},
		"its commits cancel out": {script: `line a 2 one; revert HEAD; on -c head; line a 2 other`},
		"its deletion is undone by the base's move": {
			script: `rm b; commit; on main; git mv b moved; commit; on -c head x; git merge main || commit
				line a 9 z`,
		},
		"its only file is renamed": {
			script: `seq 40 >new; commit; on -c head; git mv new other; commit`, carried: true,
		},
		"its lines are joined": {
			script:  `seq 20 >>a; commit; on -c head; git checkout -q main a; echo $(seq 20) >>a; commit`,
			carried: true, dropped: "a",
		},
		"its line is moved and edited": {
			script:  `line a 2 'a new entry'; on -c head; git checkout -q main a; echo 'A new entry (#7)' >>a; commit`,
			carried: true, dropped: "a",
		},
		"its new file is renamed and formatted": {
			script: feature + `rm new; seq -f '"%g",' 100 140 >other; commit`, carried: true, dropped: "new",
		},
		"its new file is rewritten in a few lines": {
			script: feature + `seq 3 >new; commit`, carried: true, dropped: "new",
		},
		"a line is mended":        {script: feature + `line new 3 mended`, carried: true},
		"its new file is renamed": {script: feature + `git mv new other; commit`, carried: true},
		"it is indented":          {script: feature + `seq -f '  %g' 100 140 >new; commit`, carried: true},
		"a small part is undone":  {script: feature + `git checkout -q main a; commit`, carried: true, dropped: "a"},
		"it is rewritten":         {script: feature + `seq 200 240 >new; commit`, carried: true, dropped: "new"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			result := check(play(t, test.script+"; squash head"), "head")
			is.Equal(result.Verdict.Proved(), test.carried)
			is.Equal(strings.Join(result.Dropped, " "), test.dropped)
		})
	}
}

func TestMissingCarrierIsIgnored(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := play(t, `line a 2 one; squash`)
	results, err := Judge(t.Context(), Request{
		Dir:      r.Dir,
		Bases:    []string{r.Tip("main")},
		Tips:     []string{r.Tip("x")},
		Carriers: []string{strings.Repeat("1", 40)},
	})
	is.NoErr(err)
	is.Equal(results[0].Verdict, Landed)
}

// Each proof's command must fail for a witness that lacks the work, or it would confirm nothing.
func TestConfirmingCommandsCanFail(t *testing.T) {
	const oddNames = `echo >"it's *"; echo >':x'; `
	scripts := map[Proof]string{
		ByAncestor: `line a 2 one; on main; merge --no-ff x`,
		ByPaths:    oddNames + `commit; squash`,
		ByReplay:   `line a 2 one; on main; line a 20 other; squash`,
		ByWithin: `echo >"$(printf 'new\nline')"; line a 2 one
			on main; line a 20 other; git merge -q --squash x; line c 1 batch`,
		ByPieces:  `line a 2 one; line a 2 two; on main; line a 2 one; line a 20 other; line a 2 two`,
		ByCarried: `line a 2 tpyo; on -c head; line a 2 typo; squash head`,
	}
	for _, proof := range Proofs() {
		t.Run(string(proof), func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := play(t, scripts[proof]+"; git branch head main || :")
			result := check(r, "head")
			is.Equal(result.Proof, proof)
			is.True(proof.Meaning() != "")

			inFolder := r.At(r.Path("dir"))
			inFolder.Sh(result.Confirm())
			r.Sh("CDPATH=.; " + result.Confirm()) // With CDPATH set, cd prints the folder.
			wrong := strings.ReplaceAll(result.Confirm(), result.Witness[:12], "main~")
			is.True(testrepo.Run(t, inFolder.Command("sh", "-c", wrong)).Code != 0)
		})
	}
}
