package herdr_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/fakeagent"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const contractSession = "shepherd-contract"

// contract is a herdr under test, with one workspace open on dir.
type contract struct {
	*herdr.Client
	t     *testing.T
	is    *is.I
	herdr *herdrtest.Herdr
	dir   string
	first herdr.Created
}

// onHerdr runs a test on a herdr with a home, a configuration and a session of its own.
func onHerdr(t *testing.T, test func(*contract)) {
	t.Parallel()
	c := &contract{t: t, is: is.New(t), herdr: herdrtest.New(t, herdrtest.Options{})}
	c.Client = c.herdr.Start(contractSession)
	var err error
	c.dir, err = filepath.EvalSymlinks(t.TempDir())
	c.is.NoErr(err)
	first := herdr.CreateOptions{Dir: c.dir, Label: "first", Env: map[string]string{"WHO": "a b"}}
	c.first, err = c.CreateWorkspace(t.Context(), first)
	c.is.NoErr(err)
	test(c)
}

func (c *contract) awaitScreen(paneID, text string) {
	c.t.Helper()
	testrepo.Eventually(c.t, "the pane shows "+text, func() bool {
		screen, err := c.ReadPane(c.t.Context(), paneID, herdr.ReadOptions{})
		c.is.NoErr(err)
		return strings.Contains(screen, text)
	})
}

func (c *contract) startAgent() herdr.Agent {
	agent, err := c.StartAgent(c.t.Context(), herdr.AgentOptions{
		Name: "bob", Kind: "claude", PaneID: c.first.Pane.ID, Args: []string{"--session", "it's $(here)"},
	})
	c.is.NoErr(err)
	return agent
}

func (c *contract) awaitEvent(kind, text string) {
	c.t.Helper()
	testrepo.Eventually(c.t, "the agent gets "+kind+" "+text, func() bool {
		return slices.ContainsFunc(
			c.herdr.Events(),
			func(e fakeagent.Event) bool { return e.Type == kind && e.Text == text },
		)
	})
}

func TestContractShell(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		id := c.first.Pane.ID
		c.is.NoErr(
			c.RunInPane(ctx, id, `clear; printf '<%s|%s>\033[2mfaint\033[0m\n' "$WHO" "$HERDR_PANE_ID"; touch made`),
		)
		c.awaitScreen(id, "<a b|"+id+">faint")
		styled, err := c.ReadPane(ctx, id, herdr.ReadOptions{ANSI: true})
		c.is.NoErr(err)
		c.is.True(strings.Contains(styled, "\x1b[2mfaint\x1b[0m"))
		testrepo.Eventually(c.t, "the shell is free, in its folder", func() bool {
			_, missing := os.Stat(filepath.Join(c.dir, "made"))
			running, err := c.PaneProcesses(ctx, id)
			return missing == nil && err == nil && running.AtShell()
		})

		_, err = c.Prompt(ctx, id, "touch prompted", nil)
		c.is.True(errors.Is(err, herdr.ErrAgentNotFound)) // a prompt never reaches a shell
		_, err = c.CreateWorkspace(ctx, herdr.CreateOptions{Dir: filepath.Join(c.dir, "made")})
		c.is.True(errors.Is(err, herdr.ErrInvalid)) // herdr would open the home folder

		c.is.NoErr(c.ClosePane(ctx, id))
		_, err = c.Pane(ctx, id)
		c.is.True(errors.Is(err, herdr.ErrPaneNotFound))
		_, err = c.Workspace(ctx, c.first.Workspace.ID)
		c.is.True(errors.Is(err, herdr.ErrWorkspaceNotFound)) // it went with its last pane
	})
}

func TestContractPrompts(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		agent := c.startAgent()
		c.is.Equal(agent.TerminalID, c.first.Pane.TerminalID)
		c.is.Equal(c.herdr.Events()[0].Args, []string{"--session", "it's $(here)"})
		for text, arrives := range map[string]string{
			"one\r\ntwo\x1b[201~\r/three":          "one\ntwo\n/three",
			"--session=other":                      "--session=other",
			strings.Repeat("long\n", 9999) + "end": strings.Repeat("long\n", 9999) + "end",
		} {
			_, err := c.Prompt(ctx, "bob", text, nil)
			c.is.NoErr(err)
			c.awaitEvent("message", arrives)
		}
		_, err := c.Prompt(ctx, "bob", "[ask]", &herdr.Wait{Until: []herdr.Status{herdr.Blocked}})
		c.is.NoErr(err)
		_, err = c.Prompt(ctx, "bob", "yes", nil)
		c.is.True(errors.Is(err, herdr.ErrAgentBlocked))
	})
}

func TestContractAgentLife(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		id := c.startAgent().ID
		_, err := c.CreateWorkspace(ctx, herdr.CreateOptions{Dir: c.dir, Focus: true})
		c.is.NoErr(err)
		_, err = c.Prompt(ctx, id, "[work]", &herdr.Wait{Until: []herdr.Status{herdr.Working}})
		c.is.NoErr(err)
		why, err := c.ExplainAgent(ctx, id)
		c.is.NoErr(err)
		c.is.Equal(why.State, herdr.Working)
		_, err = c.WaitAgent(ctx, id, herdr.Wait{Timeout: 50 * time.Millisecond})
		c.is.True(errors.Is(err, herdr.ErrTimeout))

		c.is.True(errors.Is(c.SendKeys(ctx, id, "esc", "pageup"), herdr.Code("invalid_key")))
		c.is.NoErr(c.SendKeys(ctx, id, "esc"))
		agent, err := c.WaitAgent(ctx, id, herdr.Wait{Until: []herdr.Status{herdr.Idle}})
		c.is.NoErr(err)
		c.is.Equal(agent.Status, herdr.Done) // nobody has looked
		_, err = c.FocusAgent(ctx, id)
		c.is.NoErr(err)
		_, err = c.RenameAgent(ctx, "bob", "rob")
		c.is.NoErr(err)
		agent, err = c.Agent(ctx, "rob")
		c.is.NoErr(err)
		c.is.Equal(agent.Status, herdr.Idle)
		screen, err := c.ReadAgent(ctx, "rob", herdr.ReadOptions{})
		c.is.NoErr(err)
		c.is.True(strings.Contains(screen, "Interrupted"))

		_, err = c.Prompt(ctx, id, "/exit", nil)
		c.is.NoErr(err)
		testrepo.Eventually(c.t, "the agent is no longer listed", func() bool {
			agents, err := c.Agents(ctx)
			return err == nil && len(agents) == 0
		})
		pane, err := c.Pane(ctx, id)
		c.is.NoErr(err)
		c.is.Equal(pane.Kind, "")
	})
}

func TestContractLayout(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		left := c.first.Pane
		right, err := c.SplitPane(ctx, left.ID, herdr.SplitOptions{Dir: c.dir, Ratio: 0.5})
		c.is.NoErr(err)
		change, err := c.FocusNeighbor(ctx, left.ID, herdr.Right)
		c.is.NoErr(err)
		c.is.Equal(change.FocusedPaneID, right.ID)
		change, err = c.SwapWithNeighbor(ctx, left.ID, herdr.Up)
		c.is.NoErr(err)
		c.is.Equal(change.Reason, "no_neighbor")
		change, err = c.SwapPanes(ctx, left.ID, right.ID)
		c.is.NoErr(err)
		c.is.True(change.Changed)

		change, err = c.MovePane(ctx, right.ID, herdr.MoveOptions{NewWorkspace: true, Label: "moved"})
		c.is.NoErr(err)
		c.is.True(change.Pane.ID != right.ID)
		c.is.True(!change.Pane.Focused)
		panes, err := c.Panes(ctx, "")
		c.is.NoErr(err)
		found, _ := herdr.FindTerminal(panes, right.TerminalID)
		c.is.Equal(found.ID, change.Pane.ID)

		renamed, err := c.RenamePane(ctx, left.ID, "--clear")
		c.is.NoErr(err)
		c.is.Equal(renamed.Label, "--clear")
	})
}

func TestContractTabsAndWorkspaces(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		id := c.first.Workspace.ID
		made, err := c.CreateTab(ctx, id, herdr.CreateOptions{Dir: c.dir, Label: "--remote"})
		c.is.NoErr(err)
		c.is.Equal(strings.TrimSpace(made.Tab.Label), "--remote")
		_, err = c.RenameTab(ctx, made.Tab.ID, "two words")
		c.is.NoErr(err)
		_, err = c.FocusTab(ctx, made.Tab.ID)
		c.is.NoErr(err)
		tab, err := c.Tab(ctx, made.Tab.ID)
		c.is.NoErr(err)
		c.is.True(tab.Focused)
		c.is.Equal(tab.Label, "two words")
		c.is.NoErr(c.CloseTab(ctx, tab.ID))
		tabs, err := c.Tabs(ctx, id)
		c.is.NoErr(err)
		c.is.Equal(len(tabs), 1)

		_, err = c.RenameWorkspace(ctx, id, "renamed")
		c.is.NoErr(err)
		workspace, err := c.FocusWorkspace(ctx, id)
		c.is.NoErr(err)
		c.is.Equal(workspace.Label, "renamed")
		c.is.NoErr(c.CloseWorkspace(ctx, id))
		workspaces, err := c.Workspaces(ctx)
		c.is.NoErr(err)
		c.is.Equal(len(workspaces), 0)
	})
}

func TestContractWorktrees(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		scope := herdr.Scope{Dir: c.dir}
		setUp := exec.Command(
			"sh",
			"-c",
			"git init -q && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m one",
		)
		setUp.Dir = c.dir
		setUp.Env = append(c.herdr.Env(), "GIT_CONFIG_NOSYSTEM=1")
		c.is.NoErr(setUp.Run())

		made, err := c.CreateWorktree(ctx, herdr.WorktreeOptions{Scope: scope, Branch: "topic"})
		c.is.NoErr(err)
		opened, err := c.OpenWorktree(ctx, herdr.WorktreeOptions{Scope: scope, Branch: "topic"})
		c.is.NoErr(err)
		c.is.True(opened.AlreadyOpen)
		c.is.True(opened.Workspace.Checkout.Linked)
		trees, err := c.Worktrees(ctx, scope)
		c.is.NoErr(err)
		c.is.Equal(trees[1].OpenWorkspaceID, made.Workspace.ID)

		c.is.NoErr(os.WriteFile(filepath.Join(made.Worktree.Path, "new"), nil, 0o644))
		_, err = c.RemoveWorktree(ctx, made.Workspace.ID, false)
		c.is.True(errors.Is(err, herdr.Code("dirty_worktree_requires_force")))
		path, err := c.RemoveWorktree(ctx, made.Workspace.ID, true)
		c.is.NoErr(err)
		c.is.Equal(path, made.Worktree.Path)
	})
}

func TestContractRestartGivesPaneIDsOutAgain(t *testing.T) {
	onHerdr(t, func(c *contract) {
		ctx := c.t.Context()
		_, err := c.Version(ctx)
		c.is.NoErr(err)
		c.is.True(errors.Is(c.DeleteSession(ctx, contractSession), herdr.Code("session_delete_failed")))
		c.is.NoErr(c.StopSession(ctx, contractSession))
		_, err = c.Panes(ctx, "")
		c.is.True(errors.Is(err, herdr.ErrNotRunning))

		c.is.NoErr(c.StartServer(ctx))
		panes, err := c.Panes(ctx, "")
		c.is.NoErr(err)
		c.is.Equal(panes[0].ID, c.first.Pane.ID)
		_, ours := herdr.FindTerminal(panes, c.first.Pane.TerminalID)
		c.is.True(!ours)

		c.is.NoErr(c.StopSession(ctx, contractSession))
		c.is.NoErr(c.DeleteSession(ctx, contractSession))
		sessions, err := c.Sessions(ctx)
		c.is.NoErr(err)
		c.is.Equal(len(sessions), 1)
		c.is.True(sessions[0].Default)
		c.is.True(!sessions[0].Running)
	})
}
