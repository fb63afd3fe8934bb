// Package gitea plays two people through real pull requests on a real Gitea.
// It is slow, so it runs only with SHEPHERD_TEST_GITEA=1 and gitea on PATH.
package gitea

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/forgetest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// One server has all the tests' repositories. Ada owns them, and Ben may write to them.
var (
	server   *forgetest.Gitea
	ada, ben *forgetest.User
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(withServer{tests: m})) }

// withServer runs the tests beside a Gitea, if they are wanted and there is one.
type withServer struct {
	tests *testing.M
}

func (w withServer) Run() int {
	_, notFound := exec.LookPath("gitea")
	if os.Getenv("SHEPHERD_TEST_GITEA") == "" || notFound != nil {
		return w.tests.Run()
	}
	for _, name := range []string{"GITEA_TOKEN", "FORGEJO_TOKEN"} {
		os.Unsetenv(name)
	}
	dir, err := os.MkdirTemp("", "shepherd-gitea-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)

	code := 1
	err = start(dir)
	if err == nil {
		code = w.tests.Run()
	}
	if err := errors.Join(err, server.Stop()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

func start(dir string) (err error) {
	server, err = forgetest.StartGitea(dir)
	if err != nil {
		return err
	}
	ada, err = server.AddUser(context.Background(), "ada", "Ada")
	if err != nil {
		return err
	}
	ben, err = server.AddUser(context.Background(), "ben", "Ben")
	return err
}

// needServer skips a test that cannot run, and makes the others parallel.
func needServer(t *testing.T) {
	t.Helper()
	if os.Getenv("SHEPHERD_TEST_GITEA") == "" {
		t.Skip("this test starts a real Gitea, which is slow: set SHEPHERD_TEST_GITEA=1")
	}
	testrepo.NeedProgram(t, "gitea")
	t.Parallel()
}
