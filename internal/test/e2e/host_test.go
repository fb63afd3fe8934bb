package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/sshtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestHostCommands(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	far := herdrtest.New(t, herdrtest.Options{})
	server := sshtest.Start(t, far.Env())
	r := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	file := r.Path("hosts.json")
	r = r.With("HERDERP_HOSTS_PATH="+file, "PATH="+server.Bin+":"+os.Getenv("PATH"))
	host := func(args ...string) string { return r.Shepherd(append([]string{"host"}, args...)...) }
	refusal := func(args ...string) string {
		result := r.Try(append([]string{"host"}, args...)...)
		is.Equal(result.Code, 2)
		return result.Stderr
	}

	is.Equal(gjson.Get(host("list", "--json"), "hosts").Raw, "[]")
	wantText(t, host("add", "box", sshtest.Good, "--herdr", filepath.Join(far.Bin, "herdr")), "Saved host box in "+file)
	host("add", "locked", sshtest.Keyless)
	wantText(t, host("list"), "box     good     --herdr "+far.Bin)
	wantText(t, r.Try("host", "list").Stderr, "2 hosts")
	wantText(t, host("check", "box"), "box answers, with herdr 0.8.2", "default: stopped")

	wantText(t, refusal("check", "locked"), "[host_unreachable]", "Permission denied")
	wantText(t, refusal("check", "bax"), "[unknown_host]", "box, locked")
	wantText(t, refusal("add", "box"), "DESTINATION is missing")
	wantText(t, refusal("add", "--", "evil", "-oProxyCommand=true"), "must not start with a dash")
	is.Equal(gjson.Get(host("remove", "locked", "--json"), "hosts.#.name").Raw, `["box"]`)
}
