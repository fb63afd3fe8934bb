package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// everyFlag is the most that a sweep can be asked to take.
var everyFlag = []string{"--history", "--include-pushed", "--include-unpushed", "--grace", "0"}

// scenarioFunctions are what a scenario's script is written in. $x names the branch under test.
const scenarioFunctions = `
	on() { git switch -q "$@"; }
	commit() { git add -A; git commit -qm "on $(git branch --show-current)"; }
	line() { sed "$2s/.*/$3/" "$1" >edited; cat edited >"$1"; rm edited; commit; }
	push() { git push -qu origin HEAD; }
	drop() { git push -q origin ":refs/heads/$x"; }
	squash() { on main; git merge -q --squash "refs/heads/$x" >/dev/null; commit; push; drop; }
	work() { on -c "$x"; line a 2 one; line b 2 two; push; }
`

// newProject has two files to edit, and a spent branch named "control" that every sweep must take.
func newProject(t testrepo.T) *testrepo.Repo {
	t.Helper()
	testrepo.Binary(t)
	return project.Copy(t)
}

var project = testrepo.Template{Make: func(t testrepo.T) *testrepo.Repo {
	r := testrepo.New(t)
	play(r, "control", `seq 1 30 >a; seq 31 60 >b; commit; push; on -c control; echo c >control; commit; push; squash`)
	return r
}}

func play(r *testrepo.Repo, branch, script string) string {
	r.T.Helper()
	return r.With("x=" + branch).Sh(scenarioFunctions + script)
}

// standingOf finds a session by ID, or a branch, in `list --json`.
func standingOf(r *testrepo.Repo, name string, flags ...string) report.Standing {
	r.T.Helper()
	list := testrepo.JSON[report.List](r, append([]string{"list"}, flags...)...)
	for _, s := range list.Sessions {
		if s.ID == name {
			return s.Standing
		}
	}
	for _, b := range list.Branches {
		if b.Branch == name {
			return b.Standing
		}
	}
	r.T.Fatalf("list has no %q: %+v", name, list)
	return report.Standing{}
}

func holdCodes(holds []report.Hold) string {
	var codes []string
	for _, hold := range holds {
		codes = append(codes, hold.Code)
	}
	return strings.Join(codes, " ")
}

// reapAsPlanned reaps, checks that the dry run named exactly what went, and returns the branches.
func reapAsPlanned(r *testrepo.Repo, args ...string) []string {
	r.T.Helper()
	const listRefs = `git for-each-ref --format='%(objectname) %(refname)'`
	refs := r.Sh(listRefs)
	dry := testrepo.JSON[report.Reap](r, slices.Concat([]string{"reap"}, args, []string{"--dry-run"})...)
	if !slices.Contains(args, "--remote") && r.Sh(listRefs) != refs {
		r.T.Fatalf("the dry run changed a ref")
	}
	done := testrepo.JSON[report.Reap](r, append([]string{"reap"}, args...)...)
	if !slices.Equal(dry.Reaped, done.Reaped) || len(done.Failed)+len(done.Warnings) > 0 {
		r.T.Fatalf("the dry run named %+v, but the run gave %+v", dry.Reaped, done)
	}
	branches := []string{}
	for _, item := range done.Reaped {
		branches = append(branches, item.Branch)
	}
	slices.Sort(branches)
	return branches
}

func startSession(r *testrepo.Repo, args ...string) (report.Session, *testrepo.Repo) {
	r.T.Helper()
	s := testrepo.JSON[report.Session](r, append([]string{"start"}, args...)...)
	return s, r.At(s.Worktree)
}

// spentSession is pushed, squashed and released, so that only what a test adds can hold it.
func spentSession(r *testrepo.Repo, name string) (report.Session, *testrepo.Repo) {
	r.T.Helper()
	s, tree := startSession(r, name)
	play(tree, s.Branch, `echo work >"`+name+`"; commit; push`)
	play(r, s.Branch, `squash`)
	r.Shepherd("release", s.ID)
	return s, tree
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// withGitShim runs a script before each git that the product starts. $git is the real one.
func withGitShim(r *testrepo.Repo, script string) *testrepo.Repo {
	r.T.Helper()
	dir := testrepo.TempDir(r.T)
	text := "#!/bin/sh\ngit=" + r.Sh("command -v git") + "\n" + script + "\nexec \"$git\" \"$@\"\n"
	r.At(dir).With("text=" + text).Sh(`printf %s "$text" >git; chmod +x git`)
	return r.With("PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH"))
}

// sleeper starts a process that lives until stop is called or the test ends.
func sleeper(t *testing.T, r *testrepo.Repo) (pid int, stop func()) {
	t.Helper()
	cmd := r.Command("sleep", "600")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	return cmd.Process.Pid, stop
}

// rewriteLease commits an edited copy of a lease, with plain git.
func rewriteLease(r *testrepo.Repo, ref string, edit func(string) string) {
	r.T.Helper()
	const file = "lease.json"
	blob := r.GitWith(edit(r.Git("show", ref+":"+file)), "hash-object", "-w", "--stdin")
	tree := r.GitWith("100644 blob "+blob+"\t"+file+"\n", "mktree")
	r.Git("update-ref", ref, r.Git("commit-tree", "-p", ref, "-m", "edit", tree))
}
