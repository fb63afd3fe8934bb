package gitea

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "gitea.dev/sdk"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// launcher is the program in the private copy. It builds in a moment, and runs the binary under test.
const launcher = `package main

import (
	"os"
	"syscall"
)

func main() {
	println("built from the pinned commit")
	panic(syscall.Exec(os.Getenv("BINARY"), os.Args, os.Environ()))
}
`

// makeCopy makes the private copy that a recipe builds, and returns its URL and the commit to pin.
func makeCopy(t *testing.T) (url, commit string) {
	p := newProject(t, "git-shepherd")
	commit = p.Commit("pinned", "go.mod", "module git-shepherd\n", "main.go", launcher)
	p.Commit("later", "main.go", "this does not build")
	p.pushAll()
	return p.url(ada), commit
}

// goEnv lets a job build with the user's cache and nothing from the network, into a folder that is first on PATH.
func goEnv(p *project) []string {
	ask := exec.Command("go", "env", "GOCACHE")
	ask.Env = testrepo.BuildEnv()
	cache, err := ask.Output()
	p.is.NoErr(err)
	bin := testrepo.TempDir(p.t)
	return []string{
		"GOCACHE=" + strings.TrimSpace(string(cache)), "GOPROXY=off", "GOBIN=" + bin,
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "BINARY=" + testrepo.Binary(p.t),
	}
}

func (p *project) setVariable(name, value string) {
	p.t.Helper()
	_, err := ada.API.Actions.CreateRepoVariable(p.t.Context(), ada.Login, p.name, name, value)
	p.is.NoErr(err)
}

// Gitea also runs the Forgejo recipe here, from the folder that Gitea reads.
func TestTheRecipesReportAndThenDelete(t *testing.T) {
	needServer(t)
	url, commit := makeCopy(t)
	p := newProject(t, "recipe")
	p.Repo = p.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	for _, name := range []string{"gitea.yml", "forgejo.yml"} {
		recipe, err := os.ReadFile(filepath.Join(testrepo.ModuleRoot(), "docs", "recipes", name))
		p.is.NoErr(err)
		p.Commit("add "+name, ".gitea/workflows/"+name, string(recipe))
	}
	p.Git("branch", "release/1.0")
	for _, branch := range []string{"backported", "spent"} {
		p.topic(branch, "main")
		p.Git("merge", "-q", "--squash", branch)
		p.Commit("squash " + branch)
	}
	p.pushAll()
	p.open(ada, "backported", "release/1.0", "a backport that git alone could not see")

	p.setVariable("SHEPHERD_SOURCE", url)
	p.setVariable("SHEPHERD_COMMIT", commit)
	_, err := ada.API.Actions.CreateRepoSecret(t.Context(), ada.Login, p.name, "SHEPHERD_SOURCE_TOKEN",
		sdk.CreateOrUpdateSecretOption{Data: ben.ReadOnlyToken})
	p.is.NoErr(err)
	runner := p.newRunner()
	env := goEnv(p)

	before := p.branches()
	wantText(t, runner.run("forgejo.yml", env...), "built from the pinned commit", "ok       write:", "Would reap 1,")
	wantText(t, runner.run("gitea.yml", env...), "gitea lists 1 open request", "Would reap 1,")
	p.is.Equal(p.branches(), before)

	p.setVariable("SHEPHERD_FLAGS", "--max 20")
	p.keepingRequestsOpen(func() { wantText(t, runner.run("gitea.yml", env...), "Reaped 1,") })
	p.is.Equal(p.branches(), []string{"backported", "main", "release/1.0"})
}
