package tmuxpanes_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/tmuxpanes"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// fixture is the real tmux with one pane of ours.
type fixture struct {
	t      *testing.T
	is     *is.I
	tmux   *herdrtest.Tmux
	server pane.Server
	dir    string
	pane   pane.Pane
}

// newFixture starts tmux with the user's configuration.
func newFixture(t *testing.T, config, label string) *fixture {
	t.Parallel()
	home := herdrtest.New(t, herdrtest.Options{})
	f := &fixture{t: t, is: is.New(t), tmux: home.Tmux(), dir: testrepo.TempDir(t)}
	f.is.NoErr(os.WriteFile(filepath.Join(home.Home, ".tmux.conf"), []byte(config), 0o644))
	f.server = f.tmux.Panes()
	var err error
	f.pane, err = f.server.Open(t.Context(), pane.OpenRequest{Label: label, Dir: f.dir})
	f.is.NoErr(err)
	return f
}

func (f *fixture) format(format string) string {
	return f.tmux.Run("display-message", "-p", "-t", f.pane.ID, format)
}

func (f *fixture) awaitFile(name string) {
	f.t.Helper()
	testrepo.Eventually(f.t, name+" is made", func() bool { return files.Exists(filepath.Join(f.dir, name)) })
}

func TestLabelsAndStatesAreNeverFormats(t *testing.T) {
	const text = "-a #{pane_id} #(echo ran) ## #S #[x] ##[y] ' ;"
	f := newFixture(t, "", text)
	f.is.Equal(f.format("#{window_name}"), text)
	f.is.NoErr(f.server.Label(t.Context(), f.pane, text+text))
	f.is.NoErr(f.server.ShowState(t.Context(), f.pane, text))
	f.is.Equal(f.format("#{window_name}|#{@shepherd}"), text+text+"|"+text)
	f.is.True(!strings.Contains(f.tmux.Run("show-options", "-g"), "@shepherd"))
}

func TestARespawnedPaneIsNotOurs(t *testing.T) {
	f := newFixture(t, "", "a")
	f.tmux.Run("respawn-pane", "-k", "-t", f.pane.ID, "cat")
	ctx := t.Context()
	for _, err := range []error{
		f.server.Paste(ctx, f.pane, "secret"), f.server.Press(ctx, f.pane, "ctrl+c"), f.server.Close(ctx, f.pane),
	} {
		f.is.True(errors.Is(err, pane.ErrGone))
	}
	f.is.Equal(f.tmux.Run("capture-pane", "-p", "-t", f.pane.ID, ";", "list-buffers"), strings.Repeat("\n", 39))
}

func TestTheUsersDefaultsDoNotChangeOurPanes(t *testing.T) {
	const defaults = "set -g default-command cat\nset -g remain-on-exit on\nset -gw synchronize-panes on\n" +
		"set -g destroy-unattached on\n"
	f := newFixture(t, defaults, "a")
	ctx := t.Context()
	theirs := f.tmux.Run("split-window", "-d", "-P", "-F", "#{pane_id}", "-t", f.pane.ID)
	f.tmux.Run("set-buffer", "copied")

	f.tmux.Run("copy-mode", "-t", f.pane.ID)
	f.is.NoErr(f.server.Paste(ctx, f.pane, "touch pasted"))
	f.awaitFile("pasted")
	f.is.NoErr(f.server.Press(ctx, f.pane, "c", "d", "space", "ctrl+u"))
	f.is.Equal(f.format("#{pane_in_mode}"), "0")
	f.is.Equal(strings.TrimSpace(f.tmux.Run("capture-pane", "-p", "-t", theirs)), "")
	f.is.Equal(f.tmux.Run("list-buffers", "-F", "#{buffer_sample}"), "copied")

	f.is.NoErr(f.server.Close(ctx, f.pane))
	f.is.Equal(f.tmux.Run("list-panes", "-a", "-F", "#{pane_id}"), theirs)
}

func TestAPaneThatTakesNoInputSaysSo(t *testing.T) {
	f := newFixture(t, "", "a")
	f.tmux.Run("select-pane", "-d", "-t", f.pane.ID)
	err := f.server.Paste(t.Context(), f.pane, "hello")
	f.is.True(strings.Contains(err.Error(), "input to its pane is turned off"))
}

func TestASocketsPathMayHaveCommas(t *testing.T) {
	t.Setenv("TMUX", "/tmp/a,b/default,123,0")
	is.New(t).Equal(tmuxpanes.CallersSocket(), "/tmp/a,b/default")
}

func TestAServerThatEndsWhenUnattachedIsExplained(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	home := herdrtest.New(t, herdrtest.Options{})
	is.NoErr(os.WriteFile(filepath.Join(home.Home, ".tmux.conf"), []byte("set -g exit-unattached on\n"), 0o644))

	_, err := home.Tmux().Panes().Open(t.Context(), pane.OpenRequest{Dir: home.Home})

	is.True(err != nil)
	is.True(strings.Contains(err.Error(), "turn off exit-unattached"))
}
