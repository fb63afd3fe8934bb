// Package herdrtest gives a test a herdr of its own, with fake coding agents.
// It is the stand-in of package standin, unless SHEPHERD_TEST_HERDR names a real one.
package herdrtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane/herdrpanes"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/fakeagent"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest/standin"
)

// The go command needs these as they were before any test changed them.
var (
	startDir, _ = os.Getwd()
	startEnv    = os.Environ()
	goCommand   = exec.Command("go").Path
)

// executable builds the stand-in. As a tool in go.mod it is kept in the build cache.
var executable = sync.OnceValues(func() (string, error) {
	var path []byte
	for range 2 { // the run that links it may print a temporary path
		cmd := exec.Command(goCommand, "tool", "-n", "herdr-standin")
		cmd.Dir = startDir
		cmd.Env = append(startEnv, "CGO_ENABLED=0")
		cmd.Stderr = os.Stderr
		var err error
		path, err = cmd.Output()
		if err != nil {
			return "", fmt.Errorf("build the stand-in herdr: %w", err)
		}
	}
	return strings.TrimSpace(string(path)), nil
})

// RealVar names a real herdr for every test to use in place of the stand-in.
const RealVar = "SHEPHERD_TEST_HERDR"

// Options changes what New sets up.
type Options struct {
	// Home is the home folder of herdr and its agents. Empty means a new one.
	Home string
	// RealTime keeps herdr's delays, which are otherwise cut to a tenth.
	RealTime bool
}

// Herdr is one test's herdr. Its servers are stopped when the test ends.
type Herdr struct {
	// Bin holds herdr, claude, codex, gemini, cursor-agent, opencode and devserver.
	Bin  string
	Home string
	// Config is the XDG_CONFIG_HOME that keeps it apart from any other herdr.
	Config string

	t    testing.TB
	dir  string
	opts Options
}

// New sets up a herdr, with no server running yet.
func New(t testing.TB, opts Options) *Herdr {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in herdr needs Unix terminals")
	}
	program, err := executable()
	must(t, err)
	dir, err := os.MkdirTemp("", "hd") // t.TempDir is too long for a socket
	must(t, err)
	h := &Herdr{Bin: filepath.Join(dir, "bin"), Home: opts.Home, Config: dir, t: t, dir: dir, opts: opts}
	t.Cleanup(h.close)
	if h.Home == "" {
		h.Home = dir
	}
	must(t, os.Mkdir(h.Bin, 0o755))
	for _, name := range []string{"claude", "codex", "gemini", "cursor-agent", "opencode", "devserver"} {
		must(t, os.Symlink(program, filepath.Join(h.Bin, name)))
	}
	const noUpdateChecks = "[update]\nversion_check = false\nmanifest_check = false\n"
	h.write(filepath.Join(h.Config, "herdr", "config.toml"), noUpdateChecks)
	// tmux's panes are login shells, and /etc/profile may set PATH afresh.
	h.write(filepath.Join(h.Home, ".profile"), "PATH="+display.Quote(h.path())+"\n")
	must(t, os.Symlink(program, filepath.Join(h.Bin, "herdr")))
	must(t, os.Symlink(program, h.unintercepted()))
	return h
}

func (h *Herdr) write(path, content string) {
	h.t.Helper()
	must(h.t, files.Write(path, []byte(content), 0o644))
}

func (h *Herdr) path() string { return h.Bin + string(os.PathListSeparator) + os.Getenv("PATH") }

func (h *Herdr) unintercepted() string { return filepath.Join(h.dir, "herdr-standin") }

// Env returns the variables that lead a program to this herdr. Add them to an
// environment that has no HERDR_ variable, or it may reach a person's own.
func (h *Herdr) Env() []string {
	env := []string{
		"PATH=" + h.path(),
		"SHELL=/bin/sh",
		"HOME=" + h.Home,
		"XDG_CONFIG_HOME=" + h.Config,
		"TMUX_TMPDIR=" + h.dir,
		standin.LogVar + "=" + filepath.Join(h.dir, "calls.jsonl"),
		standin.OwnerVar + "=" + strconv.Itoa(os.Getpid()),
		standin.RealVar + "=" + os.Getenv(RealVar),
	}
	if !h.opts.RealTime {
		env = append(env, standin.QuickVar+"=1")
	}
	return env
}

// Client returns a client of one of this herdr's sessions.
func (h *Herdr) Client(session string) *herdr.Client {
	return &herdr.Client{Session: session, Runner: herdr.Local{Path: h.unintercepted(), Env: h.Env()}}
}

// Start starts the server of a session, and returns its client.
func (h *Herdr) Start(session string) *herdr.Client {
	h.t.Helper()
	client := h.Client(session)
	must(h.t, client.StartServer(h.t.Context()))
	return client
}

// Type writes raw text to a pane, as a person at its keyboard would.
func (h *Herdr) Type(session, paneID, text string) {
	h.t.Helper()
	h.Run(session, "pane", "send-text", paneID, text)
}

// Run runs a command that our client does not have, and returns what it printed.
func (h *Herdr) Run(session string, args ...string) string {
	h.t.Helper()
	out, err := h.Client(session).Runner.Run(h.t.Context(), append([]string{"--session", session}, args...))
	if err != nil || out.ExitCode != 0 {
		h.t.Fatalf("herdr %q: %v %s", args, err, out.Stderr)
	}
	return string(out.Stdout)
}

// Panes returns a session as the fleet sees it.
func (h *Herdr) Panes(session string) pane.Server {
	h.t.Helper()
	client := h.Client(session)
	server, err := client.Server(h.t.Context())
	must(h.t, err)
	return herdrpanes.Through(client, pane.Address{Name: session, Socket: server.Socket})
}

// Intercept makes the herdr in Bin run some shell code first, to inject a fault.
func (h *Herdr) Intercept(code string) {
	h.t.Helper()
	path := filepath.Join(h.Bin, "herdr")
	must(h.t, os.Remove(path))
	script := fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", code, h.unintercepted())
	must(h.t, os.WriteFile(path, []byte(script), 0o755))
}

// Calls returns every run of the stand-in so far.
func (h *Herdr) Calls() []standin.Call {
	return readLog[standin.Call](filepath.Join(h.dir, "calls.jsonl"))
}

// Events returns what has happened to the fake agents so far.
func (h *Herdr) Events() []fakeagent.Event {
	return readLog[fakeagent.Event](filepath.Join(h.Home, fakeagent.EventFile))
}

func readLog[T any](path string) []T {
	data, _ := os.ReadFile(path)
	var entries []T
	for line := range strings.Lines(string(data)) {
		var entry T
		if json.Unmarshal([]byte(line), &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (h *Herdr) close() {
	defer os.RemoveAll(h.dir)
	ctx := context.Background()
	client := h.Client("")
	sessions, err := client.Sessions(ctx)
	must(h.t, err)
	for _, session := range sessions {
		if session.Running {
			must(h.t, client.StopSession(ctx, session.Name))
		}
	}
	for _, call := range h.Calls() {
		if err := Validate(call); err != nil {
			h.t.Errorf("the stand-in's answer to %q breaks herdr's schema: %v", call.Args, err)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
