package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// TestTheReleaseWorksAwayFromTheCheckout needs a finished GoReleaser run, which takes minutes.
func TestTheReleaseWorksAwayFromTheCheckout(t *testing.T) {
	dist := os.Getenv("SHEPHERD_TEST_DIST")
	if dist == "" {
		t.Skip("set SHEPHERD_TEST_DIST to the absolute path of GoReleaser's dist folder")
	}
	t.Parallel()
	testrepo.NeedProgram(t, "dpkg-deb")
	is := is.New(t)
	r := testrepo.New(t)
	built := func(suffix string) string {
		found, _ := filepath.Glob(filepath.Join(dist, "git-shepherd_*_"+suffix))
		is.Equal(len(found), 1)
		return found[0]
	}
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		listing := r.With("ARCHIVE=" + built(platform+".tar.gz")).Sh(`tar tzf "$ARCHIVE"`)
		wantText(t, listing+"\n",
			"/git-shepherd\n", "/man/man1/git-shepherd-reap.1", "/completions/git-shepherd.zsh", "/LICENSE")
	}

	root := r.At(testrepo.TempDir(t))
	root.With("DEB=" + built("linux_"+runtime.GOARCH+".deb")).Sh(`dpkg-deb -x "$DEB" .`)
	r = r.With("PATH="+root.Path("usr/bin")+":/usr/bin:/bin", "MANPAGER=cat")
	is.True(strings.Contains(r.Git("shepherd", "--help"), "GIT-SHEPHERD(1)"))
	is.True(!strings.Contains(r.Git("shepherd", "version"), "unknown"))
	completion := r.Git("shepherd", "shell-init", "--completion", "zsh") + "\n"
	is.Equal(root.Read("usr/share/zsh/vendor-completions/_git-shepherd"), completion)

	tip := r.Branch("done", "a", "a\n")
	r.Squash("done")
	r.Git("shepherd", "reap")
	is.Equal(r.Tip("done"), "")
	r.Git("shepherd", "undo")
	is.Equal(r.Tip("done"), tip)
}
