package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const herdSession = "beacon"

var multiplexers = []pane.Program{pane.Herdr, pane.Tmux}

// herd is a clone with a herdr or a tmux of its own, whose fake agents do as the words in their prompts say.
type herd struct {
	*testrepo.Repo
	t     testing.TB
	is    *is.I
	herdr *herdrtest.Herdr
	// client is set if the panes are herdr's, and tmux if they are tmux's.
	client *herdr.Client
	tmux   *herdrtest.Tmux
	server pane.Server
}

func newHerd(t *testing.T) *herd {
	t.Parallel()
	return herdWith(t, herdrtest.Options{})
}

func herdWith(t testing.TB, opts herdrtest.Options) *herd { return herdIn(t, pane.Herdr, opts) }

// inHerdrAndTmux runs a test with each multiplexer.
func inHerdrAndTmux(t *testing.T, test func(*testing.T, *herd)) {
	t.Parallel()
	for _, program := range multiplexers {
		t.Run(string(program), func(t *testing.T) {
			if program == pane.Tmux {
				testrepo.Slow(t) // The contract suite in fleet/pane always runs on tmux.
			}
			t.Parallel()
			test(t, herdIn(t, program, herdrtest.Options{}))
		})
	}
}

func herdIn(t testing.TB, program pane.Program, opts herdrtest.Options) *herd {
	r := testrepo.New(t)
	testrepo.Binary(t)
	h := &herd{t: t, is: is.New(t), herdr: herdrtest.New(t, opts)}
	h.Repo = r.With(h.herdr.Env()...)
	if program == pane.Tmux {
		h.tmux = h.herdr.Tmux()
		h.server = h.tmux.Panes()
	} else {
		h.client = h.herdr.Start(herdSession)
		h.server = h.herdr.Panes(herdSession)
	}
	h.choosePanes()
	return h
}

func (h *herd) choosePanes() {
	if h.tmux != nil {
		h.Git("config", "shepherd.panes", "tmux")
	} else {
		h.Git("config", "shepherd.herdrSession", herdSession)
	}
}

// other returns another repository on the same server.
func (h *herd) other() *herd {
	other := *h
	other.Repo = testrepo.New(h.t).With(h.Env...)
	other.choosePanes()
	return &other
}

// member is a session with an agent.
type member struct {
	report.AgentSession
	h *herd
}

// start starts an agent named name. Without --agent it is claude.
func (h *herd) start(name, prompt string, more ...string) member {
	h.t.Helper()
	return h.startAll(append([]string{name, prompt}, more...))[0]
}

// startAll starts several agents at once, each given as name, prompt and more arguments.
func (h *herd) startAll(agents ...[]string) []member {
	h.t.Helper()
	results := make([]testrepo.Result, len(agents))
	var started sync.WaitGroup
	for i, a := range agents {
		started.Go(func() {
			start := []string{"start", a[0], "--json", "--agent", "claude", "--prompt", a[1]}
			results[i] = h.Try(append(start, a[2:]...)...)
		})
	}
	started.Wait()
	members := make([]member, len(agents))
	for i, result := range results {
		members[i].h = h
		if err := json.Unmarshal([]byte(result.Stdout), &members[i].AgentSession); err != nil {
			h.t.Fatalf("start %v: %s", agents[i], result)
		}
	}
	return members
}

// says runs a command, and checks its exit code and that its output holds each of wants.
func (h *herd) says(code int, command []string, wants ...string) testrepo.Result {
	h.t.Helper()
	result := h.Try(command...)
	for _, want := range wants {
		if !strings.Contains(result.Stdout+result.Stderr, want) {
			h.t.Fatalf("%v does not say %q: %s", command, want, result)
		}
	}
	if result.Code != code {
		h.t.Fatalf("%v should exit with %d: %s", command, code, result)
	}
	return result
}

func herdArgs(line string, more ...string) []string { return append(strings.Fields(line), more...) }

func (h *herd) list(flags ...string) []report.ListedSession {
	h.t.Helper()
	return testrepo.JSON[report.List](h.Repo, append([]string{"list"}, flags...)...).Sessions
}

func (h *herd) panes() []pane.Pane {
	h.t.Helper()
	panes, err := h.server.Panes(h.t.Context())
	if h.tmux != nil && errors.Is(err, pane.ErrNotRunning) {
		return nil
	}
	h.is.NoErr(err)
	return panes
}

// callsDuring returns herdr's commands, as their first two words, that do ran.
func (h *herd) callsDuring(do func()) []string {
	before := len(h.herdr.Calls())
	do()
	var commands []string
	for _, call := range h.herdr.Calls()[before:] {
		commands = append(commands, strings.Join(call.Args[:min(2, len(call.Args))], " "))
	}
	return commands
}

// nothingIsLeft checks that no part of a session exists.
func (h *herd) nothingIsLeft() {
	h.t.Helper()
	h.is.Equal(h.Git("for-each-ref", "refs/shepherd/sessions", "refs/heads/shepherd"), "")
	h.is.Equal(strings.Count(h.Git("worktree", "list"), "\n"), 0)
	h.is.Equal(h.Git("status", "--porcelain", "--ignored"), "")
	local, _ := os.ReadDir(h.Path(".git/shepherd/local"))
	h.is.Equal(len(local), 0)
	temps, _ := filepath.Glob(filepath.Join(h.herdr.Home, ".cache/git-shepherd/tmp/*/*"))
	h.is.Equal(len(temps), 0)
}

func (m member) tree() *testrepo.Repo { return m.h.At(m.Worktree) }

func (m member) listed(flags ...string) report.ListedSession {
	m.h.t.Helper()
	sessions := m.h.list(flags...)
	i := slices.IndexFunc(sessions, func(s report.ListedSession) bool { return s.ID == m.ID })
	if i < 0 {
		m.h.t.Fatalf("session %s is not listed", m.ID)
	}
	return sessions[i]
}

func (m member) holds() []string {
	m.h.t.Helper()
	var codes []string
	for _, hold := range m.listed("--grace", "0").Holds {
		codes = append(codes, hold.Code)
	}
	return codes
}

func (m member) recordPath() string { return m.h.Path(".git/shepherd/local/" + m.ID + "/agent.json") }

func (m member) record() *record.Record {
	m.h.t.Helper()
	agent, err := record.Read(filepath.Dir(m.recordPath()))
	m.h.is.NoErr(err)
	return agent
}

// pane returns the pane on record, or the zero pane if that is gone.
func (m member) pane() pane.Pane {
	m.h.t.Helper()
	terminal := m.record().Pane.TerminalID
	for _, listed := range m.h.panes() {
		if listed.Terminal == terminal {
			return listed
		}
	}
	return pane.Pane{}
}

// focused reports that herdr has the pane in view.
func (m member) focused() bool {
	m.h.t.Helper()
	listed, err := m.h.client.Pane(m.h.t.Context(), m.pane().ID)
	m.h.is.NoErr(err)
	return listed.Focused
}

// got returns the texts of the agent's events of one type.
func (m member) got(eventType string) []string {
	var texts []string
	for _, event := range m.h.herdr.Events() {
		if event.Session == m.ID && event.Type == eventType {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

// lastStart returns the arguments and the environment of the agent's latest run.
func (m member) lastStart() (args string, env map[string]string) {
	env = map[string]string{}
	for _, event := range m.h.herdr.Events() {
		if event.Session == m.ID && event.Type == "start" {
			args = strings.Join(event.Args, " ")
			for _, variable := range event.Env {
				name, value, _ := strings.Cut(variable, "=")
				env[name] = value
			}
		}
	}
	return args, env
}

// inside returns the repository as the agent's own commands see it.
func (m member) inside() *herd {
	_, env := m.lastStart()
	inside := *m.h
	inside.Repo = m.h.With("GIT_SHEPHERD_SESSION="+m.ID, "GIT_SHEPHERD_TMP="+env["GIT_SHEPHERD_TMP"])
	return &inside
}

// types writes at the pane's keyboard, and waits until the screen shows something.
func (m member) types(keys, shown string) {
	m.h.t.Helper()
	target := m.pane()
	if m.h.tmux != nil {
		m.h.tmux.Type(target.ID, keys)
	} else {
		m.h.herdr.Type(herdSession, target.ID, keys)
	}
	testrepo.Eventually(m.h.t, m.Name+" shows "+shown, func() bool {
		screen, _ := m.h.server.History(m.h.t.Context(), target, 0)
		return strings.Contains(fleet.PlainScreen(screen), shown)
	})
}

func (m member) exits() {
	m.h.t.Helper()
	m.types("/exit\r", "")
	testrepo.Eventually(m.h.t, m.Name+" has exited", func() bool { return m.pane().Agent == "" })
}

// lands commits a file in the session, pushes it, and squashes it into main.
func (m member) lands() {
	m.tree().Commit("work", m.ID+".txt", "done\n")
	m.tree().Git("push", "-q", "-u", "origin", "HEAD")
	m.h.Squash(m.Branch)
}
