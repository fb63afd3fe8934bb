package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// livedIn has one branch that has landed, one that has changed since, and another tool's worktree.
func livedIn(t *testing.T) *testrepo.Repo {
	r := testrepo.New(t)
	r.Branch("done", "a", "a\n")
	r.Squash("done")
	r.Branch("older", "b", "b\n")
	r.Squash("older")
	r.OnMain("again", "b", "c\n")
	r.Git("worktree", "add", "-qb", "theirs", "../theirs")
	return r
}

func TestInitAloneInstallsHooksAndDeletesNothing(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), livedIn(t)
	refs := r.Git("for-each-ref")
	said := r.Shepherd("init")
	for _, want := range []string{"origin/main", "would free 1 branch.", "since: 2 branches.", "adopt --all"} {
		is.True(strings.Contains(said, want))
	}
	is.Equal(r.Git("for-each-ref"), refs)
	is.Equal(r.TryGit("config", "shepherd.history").Code, 1)
	is.True(strings.Contains(r.Read(".git/hooks/post-merge"), "git-shepherd"))

	result := testrepo.JSON[report.Init](r, "init", "--adopt", "--history", "--base", "main")
	is.Equal(len(result.Adopted), 1)
	is.Equal(r.Git("config", "shepherd.history")+" "+r.Git("config", "shepherd.base"), "true main")
	wantRefusal(t, r.Try("init", "--base", "nothing"), "not a branch")
	is.Equal(r.Git("config", "shepherd.base"), "main")
}

func TestInitAsksAPerson(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), livedIn(t)
	c := openConsole(t, r, 200, 24, "git", "shepherd", "init")
	c.shows("Adopt them").press("n\r").shows("Use --history from now on?").press("\r")
	is.Equal(c.exitCode(), 0)
	is.Equal(len(testrepo.JSON[report.List](r, "list").Unadopted), 1)
	is.Equal(r.Git("config", "shepherd.history"), "true")
}

func TestTheBareCommandLists(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), livedIn(t)
	is.True(strings.Contains(r.Shepherd(), "1 reapable"))
	is.True(strings.Contains(r.Shepherd("--grace", "0", "--history"), "2 reapable"))
	wantRefusal(t, r.Try("swtich"), "did you mean switch?")
}

func TestVersionWorksOutsideARepository(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	said := r.Shepherd("version")
	is.True(strings.HasSuffix(said, strings.Replace(r.Git("version"), " version", "", 1)))
	is.Equal(r.Shepherd("--version"), said)
}

func TestInstalledManPagesAnswerGitsHelp(t *testing.T) {
	t.Parallel()
	needProgram(t, "man")
	is, r := is.New(t), &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	is.NoErr(os.Mkdir(r.Path("bin"), 0o755))
	is.NoErr(os.Link(testrepo.Binary(t), r.Path("bin/git-shepherd")))
	const env = `unset MANPATH; export PATH="$PWD/bin:$PATH" MANPAGER=cat MANWIDTH=200; `
	r.Sh(env + "git shepherd man install")
	is.True(strings.Contains(r.Sh(env+"git shepherd --help"), "throw a failed attempt away"))
	page := r.Sh(env + "man git-shepherd-reap")
	is.True(strings.Contains(page, "--grace TIME") && strings.Contains(page, "git shepherd reap [NAME...]"))
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	r := &testrepo.Repo{T: t, Dir: "../../.."}
	if r.Shepherd("man", "markdown")+"\n" != r.Read("docs/commands.md") {
		t.Fatal("docs/commands.md is out of date; run `go run . man markdown > docs/commands.md`")
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	r := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	sections := regexp.MustCompile(`\n##+ `).Split(r.Shepherd("man", "markdown"), -1)[1:]
	is.New(t).True(len(sections) > 0)
	for _, section := range sections {
		name, _, _ := strings.Cut(section, "\n")
		if _, examples, _ := strings.Cut(section, "```"); !strings.Contains(examples, "shepherd "+name) {
			t.Errorf("the help of %s has no example of it", name)
		}
	}
}
