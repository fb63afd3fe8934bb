package pane_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

// awkward has what a shell, a command of tmux or a format of tmux would act on. Acted on, it makes a file.
const awkward = `it's #(touch made) #{pane_id} ##[x] #[y] #S "$(touch made)" \ {a} ~ ; é;`

// contract is a server under test.
type contract struct {
	pane.Server
	t      *testing.T
	is     *is.I
	agents *herdrtest.Herdr
	dir    string
	// restart ends the server with all its panes, and lets another take its place.
	restart func()
}

// onEachServer runs a test on herdr, which is the stand-in unless a real one is named, and on the real tmux.
func onEachServer(t *testing.T, test func(*contract)) {
	t.Parallel()
	begin := func(t *testing.T) *contract {
		t.Parallel()
		agents := herdrtest.New(t, herdrtest.Options{})
		return &contract{t: t, is: is.New(t), agents: agents, dir: files.RealPath(testrepo.TempDir(t))}
	}
	t.Run("herdr", func(t *testing.T) {
		const session = "contract"
		c := begin(t)
		client := c.agents.Start(session)
		c.Server = c.agents.Panes(session)
		c.restart = func() {
			c.is.NoErr(client.StopSession(t.Context(), session))
			c.agents.Start(session)
		}
		test(c)
	})
	t.Run("tmux", func(t *testing.T) {
		c := begin(t)
		tmux := c.agents.Tmux()
		c.Server = tmux.Panes()
		c.restart = func() { tmux.Run("kill-server") }
		test(c)
	})
}

func (c *contract) open(env ...string) pane.Pane {
	c.t.Helper()
	opened, err := c.Open(c.t.Context(), pane.OpenRequest{Label: awkward, Dir: c.dir, Env: env, Mark: "mark"})
	c.is.NoErr(err)
	return opened
}

func (c *contract) list() []pane.Pane {
	c.t.Helper()
	panes, err := c.Panes(c.t.Context())
	c.is.NoErr(err)
	return panes
}

// openAgent returns a pane that holds a fake Claude Code, as a listing has it.
func (c *contract) openAgent(args ...string) pane.Pane {
	c.t.Helper()
	agent := pane.Agent{Name: "a", Kind: "claude", Executable: "claude", Args: args, Timeout: time.Minute}
	opened := c.open()
	c.is.NoErr(c.StartAgent(c.t.Context(), opened, agent))
	c.awaitScreen(opened, "manual mode on")
	return c.list()[0]
}

func (c *contract) awaitScreen(p pane.Pane, text string) {
	c.t.Helper()
	testrepo.Eventually(c.t, "the pane shows "+text, func() bool {
		screen, err := c.Screen(c.t.Context(), p)
		c.is.NoErr(err)
		return strings.Contains(screen.Styled, text)
	})
}

func (c *contract) awaitEvent(eventType string) (texts []string) {
	c.t.Helper()
	testrepo.Eventually(c.t, "the agent has had a "+eventType, func() bool {
		for _, event := range c.agents.Events() {
			if event.Type == eventType {
				texts = append(texts, event.Text)
			}
		}
		return len(texts) > 0
	})
	return texts
}

// output has a pane's shell run a command, and returns what that printed.
func (c *contract) output(p pane.Pane, command string) string {
	c.t.Helper()
	path := filepath.Join(testrepo.TempDir(c.t), "output")
	c.is.NoErr(c.Paste(c.t.Context(), p, "{ "+command+"; } >"+path+".new; mv "+path+".new "+path))
	testrepo.Eventually(c.t, "the shell has run "+command, func() bool { return files.Exists(path) })
	data, err := os.ReadFile(path)
	c.is.NoErr(err)
	return string(data)
}

func TestAPaneOpensInItsFolderWithItsOwnVariables(t *testing.T) {
	onEachServer(t, func(c *contract) {
		c.dir = filepath.Join(c.dir, awkward)
		c.is.NoErr(os.Mkdir(c.dir, 0o755))
		first := c.open("WHO=" + awkward)
		second := c.open()

		c.is.Equal(c.output(first, `pwd; printf %s "$WHO"; ls`), c.dir+"\n"+awkward)
		c.is.Equal(c.output(second, `pwd; printf %s "$WHO"; ls`), c.dir+"\n")
		c.is.Equal(len(c.list()), 2)

		_, err := c.Open(c.t.Context(), pane.OpenRequest{Dir: filepath.Join(c.dir, "missing")})
		c.is.True(strings.Contains(err.Error(), "is not a folder"))
	})
}

func TestAnAgentGetsItsArgumentsAndAPasteExactly(t *testing.T) {
	onEachServer(t, func(c *contract) {
		p := c.openAgent("--add-dir", awkward, "")
		c.is.Equal(p.Agent, "claude")
		c.is.Equal(c.agents.Events()[0].Args, []string{"--add-dir", awkward, ""})

		// The text is longer than any command that tmux takes, and tries to end the paste.
		text := "one\n" + strings.Repeat(awkward+"\n", 400) + "Enter;"
		c.is.NoErr(c.Paste(c.t.Context(), p, strings.Replace(text, "\n", "\x1b[201~\r", 1)))
		c.is.Equal(c.awaitEvent("message"), []string{text})
	})
}

func TestKeysAndTheForegroundFollowAnAgent(t *testing.T) {
	onEachServer(t, func(c *contract) {
		ctx := c.t.Context()
		p := c.openAgent()
		foreground, err := c.Foreground(ctx, p)
		c.is.NoErr(err)
		c.is.Equal(foreground.ShellAlone, false)
		c.is.Equal(proc.Arguments(foreground.GroupPID), []string{"claude"})
		c.is.Equal(proc.Parent(foreground.GroupPID), foreground.ShellPID)

		c.is.NoErr(c.Paste(ctx, p, "[work]"))
		c.awaitScreen(p, "Thinking")
		testrepo.Eventually(c.t, "the title shows a turn", func() bool {
			screen, _ := c.Screen(ctx, c.list()[0])
			return screen.Title == "◐ Task"
		})
		c.is.True(c.Press(ctx, p, "no such key") != nil)
		c.is.NoErr(c.Press(ctx, p, "esc"))
		c.is.Equal(c.awaitEvent("interrupt"), []string{""})

		c.is.NoErr(c.Press(ctx, p, "ctrl+c"))
		testrepo.Eventually(c.t, "the shell is back", func() bool {
			foreground, err := c.Foreground(ctx, p)
			return err == nil && foreground.ShellAlone && c.list()[0].Agent == ""
		})
	})
}

func TestHistoryReachesBackPastTheScreen(t *testing.T) {
	onEachServer(t, func(c *contract) {
		p := c.open()
		c.is.NoErr(c.Paste(c.t.Context(), p, "seq 1001 1200"))
		c.awaitScreen(p, "1200")
		for lines, wantsEarly := range map[int]bool{0: false, 150: true} {
			text, err := c.History(c.t.Context(), p, lines)
			c.is.NoErr(err)
			c.is.Equal(strings.Contains(text, "1100"), wantsEarly)
			c.is.Equal(strings.Contains(text, "1020"), false)
		}
	})
}

func TestAClosedPaneIsGoneAndItsNeighbourStays(t *testing.T) {
	onEachServer(t, func(c *contract) {
		ctx := c.t.Context()
		closed := c.open()
		neighbour := c.open()
		c.is.NoErr(c.Label(ctx, closed, awkward))
		c.is.NoErr(c.ShowState(ctx, closed, awkward))
		_, err := c.Focus(ctx, closed)
		c.is.NoErr(err)
		c.is.NoErr(c.Close(ctx, closed))

		_, err = c.Screen(ctx, closed)
		for _, err := range []error{err, c.Paste(ctx, closed, "touch made"), c.Close(ctx, closed)} {
			c.is.True(errors.Is(err, pane.ErrGone))
		}
		c.is.Equal(len(c.list()), 1)
		c.is.Equal(c.output(neighbour, "ls"), "")
	})
}

func TestATerminalIsNeverGivenOutTwice(t *testing.T) {
	onEachServer(t, func(c *contract) {
		old := c.open()
		c.restart()
		c.open()
		panes := c.list()
		c.is.True(slices.ContainsFunc(panes, func(p pane.Pane) bool { return p.ID == old.ID }))
		c.is.True(!slices.ContainsFunc(panes, func(p pane.Pane) bool { return p.Terminal == old.Terminal }))
	})
}
