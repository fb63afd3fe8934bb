package herdrtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/tmuxpanes"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// TmuxSession is the session that new panes go to unless the settings name another.
const TmuxSession = "shepherd"

// Tmux is the real tmux, on the socket that a Herdr's Env makes the default one. It has the same fake agents.
type Tmux struct {
	Socket string

	herdr *Herdr
}

// Tmux returns the test's own tmux, whose server is not running yet. The server is ended with the test.
func (h *Herdr) Tmux() *Tmux {
	h.t.Helper()
	testrepo.NeedProgram(h.t, "tmux")
	dir := filepath.Join(files.RealPath(h.dir), "tmux-"+strconv.Itoa(os.Getuid()))
	must(h.t, os.MkdirAll(dir, 0o700))
	tmux := &Tmux{Socket: filepath.Join(dir, "default"), herdr: h}
	// The server may have ended with its last pane.
	h.t.Cleanup(func() { _ = tmux.Command("kill-server").Run() })
	return tmux
}

// Command returns a call of this tmux.
func (t *Tmux) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-u", "-S", t.Socket}, args...)...)
	cmd.Dir = string(os.PathSeparator)
	cmd.Env = t.herdr.Env()
	return cmd
}

// Run runs a command that must succeed, and returns what it printed, less the last newline.
func (t *Tmux) Run(args ...string) string {
	t.herdr.t.Helper()
	out, err := t.Command(args...).CombinedOutput()
	if err != nil {
		t.herdr.t.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Type writes raw text to a pane, as a person at its keyboard would.
func (t *Tmux) Type(paneID, text string) {
	t.herdr.t.Helper()
	t.Run("send-keys", "-t", paneID, "-l", "--", text)
}

// Panes returns the server as the fleet sees it.
func (t *Tmux) Panes() *tmuxpanes.Server {
	address := pane.Address{Name: TmuxSession, Socket: t.Socket}
	return tmuxpanes.New(address, time.Minute).WithEnv(t.herdr.Env())
}
