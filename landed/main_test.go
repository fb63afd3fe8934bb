package landed

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.SeedProperties(16)
	os.Exit(testrepo.Main(m))
}

// shellFunctions are the words that the tests' scripts use beside git's.
// Each commit gets a message of its own, or two that are made alike would be one.
const shellFunctions = `
	changes=0
	commit() { git add -A; git commit -qm "change $((changes += 1))"; }
	on() { git switch -q "$@"; }
	edit() { sed "$2s/.*/$3/" "$1" >edited; mv edited "$1"; }
	line() { edit "$@"; commit; }
	squash() { on main; git merge -q --squash "${1:-x}"; git commit -qm squash; }
	pick() { git cherry-pick -x "$@"; }
	revert() { git revert --no-edit "$@"; }
	merge() { git merge -q --no-edit "$@"; }
	later() { export GIT_COMMITTER_DATE='2090-01-01 00:00'; }
`

// play makes a repository whose main has the files a, b and dir/d of 30 lines,
// and c of one line. It then runs a script that starts on a new branch x.
func play(t *testing.T, script string) *testrepo.Repo {
	t.Helper()
	r := testrepo.Init(t)
	r.Commit("first", "a", numbered("a"), "b", numbered("b"), "c", "c\n", "dir/d", numbered("d"))
	r.Sh(shellFunctions + "on -c x\n" + script)
	return r
}

func numbered(word string) string {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintln(&text, word, i+1)
	}
	return text.String()
}

// check judges the branch x against main, and has git confirm the proof.
func check(r *testrepo.Repo, carriers ...string) Result {
	r.T.Helper()
	request := Request{Dir: r.Dir, Bases: []string{r.Tip("main")}, Tips: []string{r.Tip("x")}}
	for _, carrier := range carriers {
		request.Carriers = append(request.Carriers, r.Tip(carrier))
	}
	results, err := Judge(context.Background(), request)
	if err != nil {
		r.T.Fatalf("judge x: %v", err)
	}
	confirm(r, results...)
	return results[0]
}

// confirm has git check each proof: by its confirming command, and by what that command takes for granted.
func confirm(r *testrepo.Repo, results ...Result) {
	r.T.Helper()
	script := `has() { git merge-base --is-ancestor "$2" "$1"; }` + "\n"
	for _, result := range results {
		if result.Proof == "" {
			continue
		}
		conditions := []string{result.Confirm(), "has " + result.Base + " " + result.Witness}
		if result.Proof != ByAncestor {
			conditions = append(conditions, "! has "+result.Tip+" "+result.Witness)
		}
		if result.Onto != "" {
			conditions = append(conditions, "has "+result.Witness+" "+result.Onto)
		}
		if result.Proof == ByPaths {
			conditions = append(conditions, "! git diff --quiet "+result.Witness+"..."+result.Tip)
		}
		if result.Proof == ByPieces {
			conditions = append(conditions, "has "+result.Tip+" "+result.From)
		}
		script += fmt.Sprintf("%s || echo %s %s\n", strings.Join(conditions, " && "), result.Proof, result.Tip)
	}
	if refuted := r.Sh(script); refuted != "" {
		r.T.Fatalf("git does not confirm: %s", refuted)
	}
}
