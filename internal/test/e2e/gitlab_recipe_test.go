package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"
	"go.yaml.in/yaml/v3"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// gitLabJob is the one job of the GitLab recipe.
type gitLabJob struct {
	Variables map[string]string
	Script    []string
}

func readGitLabJob(t *testing.T) gitLabJob {
	is := is.New(t)
	text, err := os.ReadFile(filepath.Join(testrepo.ModuleRoot(), "docs", "recipes", "gitlab-ci.yml"))
	is.NoErr(err)
	var jobs map[string]gitLabJob
	is.NoErr(yaml.Unmarshal(text, &jobs))
	return jobs["reap-landed-branches"]
}

// serveLikeGitLab lets any password fetch, and only the project's token push.
func serveLikeGitLab(t *testing.T, r *testrepo.Repo) *httptest.Server {
	backend, err := url.Parse(serveOverHTTP(t, r, new(atomic.Bool)).URL)
	is.New(t).NoErr(err)
	proxy := httputil.NewSingleHostReverseProxy(backend)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, password, _ := request.BasicAuth()
		switch {
		case password == "":
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(request.URL.String(), "receive-pack") && password != "project-token":
			w.WriteHeader(http.StatusForbidden)
		default:
			request.URL.Path = strings.Replace(request.URL.Path, "/repo.git/", "/repo/", 1)
			proxy.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheGitLabRecipeReportsAndThenPushesWithItsOwnToken(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	testrepo.Binary(t)
	r := testrepo.New(t).With("no_proxy=127.0.0.1")
	longAgo := r.With("GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	tip := longAgo.Branch("spent", "a", "a\n")
	longAgo.Squash("spent")
	r.Git("push", "-q", "origin", "spent")
	checkout := r.Clone("--depth=1")
	server := serveLikeGitLab(t, r)

	// The runner offers the job's token in two ways.
	withJobToken := strings.Replace(server.URL, "://", "://gitlab-ci-token:job-token@", 1)
	checkout.Git("config", "url."+withJobToken+".insteadOf", server.URL)
	checkout.Git("config", "--file", "../runner", "credential.helper", "!echo password=job-token; :")
	checkout = checkout.With("GIT_CONFIG_GLOBAL=" + checkout.Path("../runner"))

	job := readGitLabJob(t)
	for name, value := range job.Variables {
		checkout = checkout.With(name + "=" + value)
	}
	checkout = checkout.With("SHEPHERD_TOKEN=project-token", "SHEPHERD_FORGE=!echo []",
		"CI_SERVER_PROTOCOL=http", "CI_SERVER_URL="+server.URL, "CI_PROJECT_URL="+server.URL+"/repo")
	// Building needs the network.
	steps := slices.DeleteFunc(job.Script, func(step string) bool { return strings.Contains(step, "shepherd-source") })
	script := strings.Join(steps, "\n")

	wantText(t, checkout.Sh(script), "Would reap 1,")
	is.Equal(r.Origin.Tip("spent"), tip)
	wantText(t, checkout.With("SHEPHERD_FLAGS=--max 20").Sh(script), "Reaped 1,")
	is.Equal(r.Origin.Tip("spent"), "")
	is.Equal(strings.Contains(checkout.Read(".git/config"), "project-token"), false)
}
