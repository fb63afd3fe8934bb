package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const addSubmodule = `git submodule add -q "$(git remote get-url origin)" sub; commit; push; `

// Each script runs in the worktree of a spent session, and gives it that hold.
func TestWorktreeHolds(t *testing.T) {
	for name, test := range map[string]struct{ script, hold string }{
		"an edit":                        {`echo more >>a`, "changes"},
		"a staged file":                  {`echo new >new; git add new`, "changes"},
		"untracked, and hidden":          {`git config status.showUntrackedFiles no; echo new >new`, "untracked"},
		"an edit under skip-worktree":    {`git update-index --skip-worktree a; echo more >>a`, "changes"},
		"an edit under assume-unchanged": {`git update-index --assume-unchanged a; echo more >>a`, "changes"},
		"the same in a split index":      {`git update-index --assume-unchanged a; git update-index --split-index; echo more >>a`, "changes"},
		"commits on a detached HEAD":     {`on --detach; line a 2 detached`, "detached-commits"},
		"a rebase in progress":           {`git rebase -x false HEAD~ || :`, "operation"},
		"a merge in progress":            {`git merge -q --no-commit --no-ff -s ours main`, "operation"},
		"a ref of its own":               {`git update-ref refs/worktree/keep HEAD`, "operation"},
		"a repository, ignored":          {`git init -q node_modules/pkg/deep`, "nested-repository"},
		"a bare repository, ignored":     {`git init -q --bare node_modules/cache.git`, "nested-repository"},
		"a worktree, ignored":            {`git worktree add -q --detach ignored/inner`, "nested-repository"},
		"a lock":                         {`git worktree lock --reason 'on a stick' .`, "locked"},
		"too much that is ignored":       {`mkdir ignored; dd if=/dev/zero of=ignored/big bs=1 count=0 seek=105000000`, "ignored-too-large"},
		"a folder that is another's now": {`rm .git; git init -q`, "broken-worktree"},
		"an index that cannot be read":   {`echo junk >"$(git rev-parse --git-path index)"`, "check-failed"},
		"gone, with staged changes":      {`echo new >new; git add new; rm -r "$PWD"`, "changes"},
		"an edit in a submodule":         {addSubmodule + `echo more >>sub/a`, "changes submodule"},
		"a stash in a submodule":         {addSubmodule + `cd sub; echo more >>a; git stash -q`, "submodule"},
		"a branch in a submodule":        {addSubmodule + `cd sub; on -c own; line a 2 own; on -`, "submodule"},
		"a tag in a submodule":           {addSubmodule + `cd sub; on --detach; line a 2 own; git tag own; on main`, "submodule"},
		"files in an unused submodule":   {addSubmodule + `git submodule deinit -q -f sub; echo note >sub/note`, "untracked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			s, tree := spentSession(r, "task")
			play(tree, "", test.script)
			is.Equal(holdCodes(standingOf(r, s.ID, everyFlag...).Holds), test.hold)
			files := testrepo.Snapshot(t, filepath.Dir(s.Worktree))
			is.Equal(reapAsPlanned(r, everyFlag...), []string{"control"})
			is.Equal(testrepo.Snapshot(t, filepath.Dir(s.Worktree)), files)
		})
	}
}

// Each script leaves a worktree that may go, and undo brings back every file.
func TestReapAndUndoWorktree(t *testing.T) {
	for name, script := range map[string]string{
		"ignored files":         `echo secret >.env; chmod 600 .env; mkdir -p ignored/deep; echo x >"ignored/deep/$(printf 'a\nb')"; ln -s ../a ignored/link`,
		"clean submodules":      addSubmodule + `echo secret >sub/.env`,
		"a sparse checkout":     `mkdir in out; echo >in/f; echo >out/f; commit; push; git sparse-checkout set in`,
		"unedited hidden files": `git update-index --skip-worktree a; git update-index --assume-unchanged b`,
		"a tracked target":      `mkdir -p src/target; echo >src/target/f; commit; push; echo secret >src/target/.env`,
		"a linked node_modules": `echo node_modules >>.gitignore; commit; push; ln -s .. node_modules`,
		"data in a target":      `mkdir -p ignored/target; echo secret >ignored/target/f`,
		"what a filter strips":  `git config filter.strip.clean 'grep -v ecret'; echo 'a filter=strip' >.gitattributes; echo secret >>a; commit; push`,
		"a detached HEAD":       `on --detach HEAD~`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			s, tree := spentSession(r, "task")
			play(tree, "", script)
			files, head := testrepo.Snapshot(t, s.Worktree), tree.Git("rev-parse", "HEAD")

			is.Equal(reapAsPlanned(r, "--grace=0"), []string{"control", s.Branch})
			is.Equal(testrepo.Snapshot(t, filepath.Dir(s.Worktree)), map[string]string{})
			is.True(!strings.Contains(r.Sh(`git cat-file --batch-all-objects --batch`), "secret"))
			r.Git("gc", "-q", "--prune=now")

			r.Shepherd("undo")
			is.Equal(testrepo.Snapshot(t, s.Worktree), files)
			is.Equal(tree.Git("status", "--porcelain"), "")
			is.Equal(tree.Git("rev-parse", "HEAD"), head)
			is.Equal(holdCodes(standingOf(r, s.ID, "--grace=0").Holds), "restored")
			r.Git("fsck", "--strict")
		})
	}
}

func TestRebuildableFoldersAreDeleted(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Git("config", "shepherd.disposable", "out/")
	s, tree := spentSession(r, "task")
	tree.Write("node_modules/a/b", "1", ".venv/.gitignore", "*", ".venv/bin/python", "2", "ignored/out/c", "3", "ignored/notes", "kept")
	tree.Sh(`chmod 555 node_modules/a`)
	is.Equal(reapAsPlanned(r, s.ID), []string{s.Branch})
	r.Shepherd("undo")
	is.Equal(tree.Git("ls-files", "--others"), "ignored/notes")
}

func TestWorktreeOnAnotherFileSystem(t *testing.T) {
	t.Parallel()
	other, err := os.MkdirTemp("/dev/shm", "shepherd-test-")
	if err != nil {
		testrepo.Missing(t, "this test needs a second file system: %v", err)
	}
	t.Cleanup(func() { os.RemoveAll(other) })
	is, r := is.New(t), newProject(t)
	r.Git("config", "shepherd.worktreeRoot", other)
	s, tree := spentSession(r, "task")
	tree.Sh(`echo secret >.env; chmod 600 .env; mkdir ignored; ln -s ../a ignored/link`)
	files := testrepo.Snapshot(t, s.Worktree)
	is.Equal(reapAsPlanned(r, s.ID), []string{s.Branch})
	r.Shepherd("undo")
	is.Equal(testrepo.Snapshot(t, s.Worktree), files)
}

func TestOddPaths(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	r.Sh(`mkdir '../real ü 日本'; ln -s 'real ü 日本' ../link; git config shepherd.worktreeRoot '../link/my trees'; ln -s repo ../way`)
	r = r.At(r.Path("../way"))
	s, _ := spentSession(r, "task")
	_, stop := sleeper(t, r.At(r.Path("../link/my trees/"+filepath.Base(s.Worktree))))
	is.Equal(standingOf(r, s.ID).State, "live")
	stop()
	is.Equal(reapAsPlanned(r, s.ID), []string{s.Branch})
	is.True(!exists(s.Worktree))
}

func TestProcessInWorktreeIsLive(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, tree := spentSession(r, "task")
	tree.Write("ignored/f", "")
	pid, stop := sleeper(t, tree.At(tree.Path("ignored")))
	standing := standingOf(r, s.ID, everyFlag...)
	is.Equal(standing.State, "live") // though it is released
	is.True(strings.Contains(standing.Holds[0].Detail, fmt.Sprintf("sleep (pid %d)", pid)))
	is.Equal(reapAsPlanned(r, everyFlag...), []string{"control"})
	is.Equal(r.Try("discard", s.ID).Code, 1)
	r.Sh(fmt.Sprint("kill -0 ", pid))

	stop()
	is.Equal(holdCodes(standingOf(tree, s.ID).Holds), "current-worktree")
	is.Equal(reapAsPlanned(tree), []string{})
	is.True(strings.Contains(tree.Shepherd("reap"), "you are standing in its worktree"))
	is.Equal(reapAsPlanned(r), []string{s.Branch})
}

func TestDeadAgentsLock(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := spentSession(r, "task")
	pid, stop := sleeper(t, r)
	r.Git("worktree", "lock", "--reason", fmt.Sprintf("claude agent a1 (pid %d)", pid), s.Worktree)
	is.Equal(r.Try("adopt", "--unlock", s.Worktree).Code, 1) // that process still runs
	stop()
	is.True(strings.Contains(r.Shepherd("why", s.ID), "git shepherd adopt --unlock "+s.Worktree))
	r.Shepherd("adopt", "--unlock", s.Worktree)
	is.Equal(reapAsPlanned(r, s.ID), []string{s.Branch})
}

func TestLeaseFollowsTheWorktree(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	switched, tree := spentSession(r, "switched")
	play(tree, "", `on -c next; line a 2 unpushed`)
	renamed, tree := spentSession(r, "renamed")
	tree.Git("branch", "-m", "better")
	r.Git("worktree", "move", renamed.Worktree, r.Path("../moved"))

	is.Equal(holdCodes(standingOf(r, switched.ID).Holds), "grace unpushed not-landed") // it moved after its release
	is.Equal(reapAsPlanned(r, "--include-unpushed"), []string{"better", "control", switched.Branch})
	is.True(exists(switched.Worktree) && !exists(r.Path("../moved")))
	is.True(strings.Contains(r.Git("show", "refs/shepherd/sessions/"+switched.ID+":lease.json"), `"branch": "next"`))
}

func TestMissingFolder(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	spent, _ := spentSession(r, "spent")
	unfinished, tree := startSession(r, "unfinished")
	tree.Commit("work", "f", "f")
	r.Git("worktree", "add", "-q", "--detach", "../stranger")
	r.Sh(`mkdir ../drive; mv ../repo.worktrees ../stranger ../drive`)

	is.True(strings.Contains(r.Shepherd("list"), "its folder is missing; landed"))
	is.Equal(reapAsPlanned(r, everyFlag...), []string{"control", spent.Branch})
	is.Equal(r.Sh(`ls .git/worktrees | sort`), r.Sh(`printf '%s\n' stranger `+filepath.Base(unfinished.Worktree)+` | sort`))
	r.Shepherd("undo")
	r.Sh(`mv ../drive/* ..`)
	is.Equal(r.At(spent.Worktree).Git("status", "--porcelain"), "")
}

func TestOnlyLeasedWorktreesGo(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	s, _ := spentSession(r, "task")
	// Another tool now has a worktree at the very same path.
	r.Git("worktree", "remove", s.Worktree)
	r.Git("worktree", "add", "-q", "--detach", s.Worktree)
	is.Equal(reapAsPlanned(r, everyFlag...), []string{"control", s.Branch})
	is.True(exists(s.Worktree))
}

func TestAdopt(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newProject(t)
	play(r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z"), "", `for x in old auto; do git worktree add -q -b $x ../trees/$x; (cd ../trees/$x; echo >$x; commit; push); squash; done`)
	play(r, "fresh", `git worktree add -q -b fresh ../trees/fresh`)
	is.Equal(len(testrepo.JSON[report.List](r, "list").Unadopted), 3)
	is.Equal(reapAsPlanned(r, everyFlag...), []string{"control"})

	r.Git("config", "shepherd.adopt", "../trees/a*")
	is.Equal(reapAsPlanned(r), []string{"auto"})
	is.Equal(len(testrepo.JSON[report.Changes](r, "adopt", "--all").Sessions), 2)
	is.True(!testrepo.JSON[report.Changes](r, "adopt", "../trees/old").Sessions[0].Changed)
	is.Equal(reapAsPlanned(r), []string{"old"}) // fresh is in its grace
	is.Equal(r.Try("adopt", ".").Code, 2)       // never the main checkout
}

func TestGCDuringTheSweepIsNoChange(t *testing.T) {
	t.Parallel()
	r := newProject(t)
	s, tree := spentSession(r, "task")
	admin := tree.Git("rev-parse", "--absolute-git-dir")
	withGitShim(r, `case "$*" in *rev-parse*--verify?HEAD) touch `+admin+`/HEAD.lock `+admin+`/logs/HEAD;; esac`).Shepherd("reap", s.ID)
	r.Shepherd("undo")
	tree.Commit("no lock is in the way")
}

// What happens after the plan was made is found before anything goes.
func TestChangeDuringTheSweep(t *testing.T) {
	for name, test := range map[string]struct{ when, script string }{
		"a commit":                   {"unpack-objects", `"$git" commit -q --allow-empty -m late`},
		"a commit at the last step":  {"update-ref*--stdin", `[ -e "$tree" ] && rm "$done" || "$git" -C "$repo" update-ref "refs/heads/$branch" main`},
		"a new file":                 {"unpack-objects", `echo late >late`},
		"a file just after the look": {"rev-parse*--verify?HEAD", `echo late >late`},
		"a lock":                     {"unpack-objects", `"$git" worktree lock .`},
		"a second checkout":          {"unpack-objects", `"$git" worktree add -q -f ../second "$branch"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), newProject(t)
			s, tree := spentSession(r, "task")
			tree.Write(".env", "secret")
			r.Git("config", "branch."+s.Branch+".description", "kept")
			racing := withGitShim(r.With("tree="+s.Worktree, "repo="+r.Dir, "branch="+s.Branch, "done="+r.Path("../done")),
				`case "$*" in *`+test.when+`*) [ -e "$done" ] || (touch "$done"; cd "$tree" 2>/dev/null; `+test.script+`) </dev/null;; esac`)

			outcome := testrepo.JSON[report.Reap](racing, "reap")
			is.Equal(len(outcome.Failed), 1)
			is.Equal(outcome.Failed[0].Session, s.ID)
			is.Equal(outcome.Reaped[0].Branch, "control")
			is.Equal(tree.Read(".env"), "secret")
			is.Equal(tree.Git("branch", "--show-current"), s.Branch)
			is.Equal(r.Git("config", "branch."+s.Branch+".description"), "kept")
			is.Equal(len(testrepo.JSON[report.Trash](r, "trash").Runs[0].Items), 1)
		})
	}
}
