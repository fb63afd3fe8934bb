package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// serveOverHTTP serves the clone's Origin with git's own backend. While refuse is set, it asks for a password.
func serveOverHTTP(t *testing.T, r *testrepo.Repo, refuse *atomic.Bool) *httptest.Server {
	root := filepath.Dir(r.Origin.Dir)
	backend := &cgi.Handler{
		Path:       filepath.Join(r.Git("--exec-path"), "git-http-backend"),
		InheritEnv: []string{"PATH", "GIT_CONFIG_GLOBAL"},
		Env:        []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if refuse.Load() {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.Git("remote", "set-url", "origin", server.URL+"/repo")
	return server
}

func TestOverSmartHTTP(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t).With("no_proxy=127.0.0.1")
	longAgo := r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	longAgo.Branch("spent", "a", "a\n")
	longAgo.Squash("spent")
	r.Git("push", "-q", "origin", "spent")
	var refuse atomic.Bool
	server := serveOverHTTP(t, r, &refuse)
	r.Shepherd("hooks", "install")
	r.Shepherd("sync")

	work := startTask(r, "task")
	work.Commit("work", "b", "b\n")
	work.Git("push", "-q", "-u", "origin", "HEAD")
	wantText(t, r.Origin.Git("for-each-ref", "refs/shepherd/clones"), work.id)

	planned := testrepo.JSON[report.Reap](r, "reap", "--remote", "origin", "--dry-run")
	done := testrepo.JSON[report.Reap](r, "reap", "--remote", "origin")
	is.Equal(done.Reaped, planned.Reaped)
	is.Equal(len(done.Reaped), 1)
	is.Equal(done.Reaped[0].Branch, "spent")
	is.Equal(len(done.Failed)+len(done.Warnings), 0)
	r.Shepherd("undo", "--remote", "origin")
	is.Equal(r.Origin.Tip("spent"), done.Reaped[0].Tip)

	refuse.Store(true)
	wantRefusal(t, r.Try("sync"), "credentials")
	server.Close()
	wantRefusal(t, r.Try("reap", "--remote", "origin"), "network")
}

func TestRemoteSweepMakesFewCalls(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	var history testrepo.History
	base := history.Commit("main", r.Tip("main"))
	for i := 1; i <= 1000; i++ {
		file := fmt.Sprintf("%d/%d", i%30, i)
		history.Commit(fmt.Sprint("pr/", i), base, file, "content")
		base = history.Commit("main", "", file, "content")
	}
	history.Import(r.Origin)
	const requestRefs = "--format=create refs/pull/%(refname:lstrip=3)/head %(objectname)"
	r.Origin.GitWith(r.Origin.Git("for-each-ref", requestRefs, "refs/heads/pr")+"\n", "update-ref", "--stdin")
	r.Origin.Git("pack-refs", "--all")

	counting := r.With("log=" + r.Path("../calls")).WithGitShim(
		`for word; do case $word in fetch|ls-remote|push) echo $word >>"$log";; esac; done`)
	callsOf := func(args ...string) []string {
		r.Write("../calls", "")
		reap := testrepo.JSON[report.Reap](counting, append([]string{"reap", "--remote", "origin"}, args...)...)
		is.Equal(len(reap.Reaped), 1000)
		return strings.Fields(r.Read("../calls"))
	}
	is.Equal(callsOf("--dry-run"), []string{"fetch", "fetch", "ls-remote"})

	r.Git("config", "shepherd.forge", `!echo source >>"$log"; echo []`)
	// The pushes are the record, which is then read back, three batches, and the record again.
	is.Equal(callsOf(), strings.Fields("fetch fetch ls-remote source push ls-remote push push push push"))
}

func TestPortsAreStableDistinctAndFree(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t)
	portOf := func(session task) string {
		return r.Shepherd("resume", session.id, "--", "sh", "-c", "echo $GIT_SHEPHERD_PORT")
	}
	first := startTask(r)
	port := portOf(first)
	is.True(portOf(startTask(r)) != port)

	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	is.NoErr(err)
	defer listener.Close()
	is.Equal(portOf(first), port) // its own server does not move it

	is.NoErr(os.Remove(r.Path(".git/shepherd/local/" + first.id + "/provision.json")))
	is.True(portOf(first) != port) // a first choice passes over a port in use
}
