package forge

import (
	"os"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// token is the secret that the mock forges accept, and that no error may show.
const token = "mock-token-0123456789"

// sourceFor returns the source of a repository whose remote has the URL. More config comes as pairs of key and value.
func sourceFor(t *testing.T, forge, url string, config ...string) *Source {
	t.Helper()
	is := is.New(t)
	r := testrepo.Init(t)
	r.Git("remote", "add", "origin", url)
	r.Git("config", "shepherd.forge", forge)
	for i := 0; i < len(config); i += 2 {
		r.Git("config", config[i], config[i+1])
	}

	repo, err := git.Open(t.Context(), r.Dir)
	is.NoErr(err)
	read, err := repo.Config(t.Context())
	is.NoErr(err)
	remote, err := repo.Remote(read, "origin")
	is.NoErr(err)
	source, err := Configured(t.Context(), repo, read, remote)
	is.NoErr(err)
	return source
}
