package herdr_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
)

// spy records the arguments of the last call, and refuses it.
type spy struct{ args []string }

func (s *spy) Run(_ context.Context, args []string) (herdr.Output, error) {
	s.args = args
	return herdr.Output{ExitCode: 1}, nil
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"--session":                      " --session",
		"--session=other":                " --session=other",
		"--remote":                       " --remote",
		"--remote-keybindings=x":         " --remote-keybindings=x",
		"--handoff":                      " --handoff",
		"--help":                         " --help",
		"--":                             " --",
		"\x01--session":                  " --session",
		"--sessions are fine":            "--sessions are fine",
		"a\x1b[201~\rb\x1b[200~":         "a\nb",
		"a\x1b[20\x1b[201~1~b":           "a[201~b",
		"a\u009b201~b":                   "ab",
		"\uFEFFone\r\n\ttwo\x03\x00\xff": "one\n\ttwo\uFFFD",
	} {
		is := is.New(t)
		runner := &spy{}
		client := herdr.Client{Runner: runner, Session: "herd"}
		_, _ = client.Prompt(t.Context(), "w1:p1", text, nil)
		is.Equal(runner.args, []string{"--session=herd", "agent", "prompt", "w1:p1", want})
	}
}

func TestBadArgumentsNeverReachHerdr(t *testing.T) {
	ctx := t.Context()
	runner := &spy{}
	client := herdr.Client{Runner: runner}
	second := func(_ any, err error) error { return err }
	badVariable := herdr.CreateOptions{Env: map[string]string{"A=B": "c"}}
	twoLines := herdr.AgentOptions{Name: "a", Kind: "claude", PaneID: "w1:p1", Args: []string{"a\nb"}}
	for name, err := range map[string]error{
		"a position":         client.CloseWorkspace(ctx, "2"),
		"no ID":              client.ClosePane(ctx, ""),
		"a flag as ID":       client.CloseTab(ctx, "--help"),
		"a flag as key":      client.SendKeys(ctx, "w1:p1", "--session"),
		"no key":             client.SendKeys(ctx, "w1:p1"),
		"long text":          client.RunInPane(ctx, "w1:p1", strings.Repeat("x", herdr.MaxText+1)),
		"a relative folder":  second(client.CreateWorkspace(ctx, herdr.CreateOptions{Dir: "~/src"})),
		"a bad variable":     second(client.CreateTab(ctx, "", badVariable)),
		"bytes as branch":    second(client.CreateWorktree(ctx, herdr.WorktreeOptions{Branch: "\xff"})),
		"two scopes":         second(client.Worktrees(ctx, herdr.Scope{WorkspaceID: "w1", Dir: "/"})),
		"nowhere to move":    second(client.MovePane(ctx, "w1:p1", herdr.MoveOptions{})),
		"a newline in argv":  second(client.StartAgent(ctx, twoLines)),
		"a bad session name": second((&herdr.Client{Runner: runner, Session: "../x"}).Agents(ctx)),
	} {
		if !errors.Is(err, herdr.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	is.New(t).Equal(runner.args, nil)
}

func TestWaitingForIdleAlsoWaitsForDone(t *testing.T) {
	runner := &spy{}
	_, _ = (&herdr.Client{Runner: runner}).WaitAgent(t.Context(), "bob", herdr.Wait{Until: []herdr.Status{herdr.Idle}})
	is.New(t).Equal(strings.Join(runner.args, " "), "agent wait bob --until idle --until done --timeout 30000")
}

func TestFaultsHaveTheirOwnCodes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	for name, c := range map[string]struct {
		script string
		want   herdr.Code
	}{
		"missing":      {"", herdr.ErrNotInstalled},
		"hanging":      {"exec sleep 60", herdr.ErrNoAnswer},
		"garbage":      {"echo '<html>'", herdr.ErrBadReply},
		"silence":      {"true", herdr.ErrBadReply},
		"endless":      {"exec yes", herdr.ErrBadReply},
		"another type": {`echo '{"result":{"type":"ok"}}'`, herdr.ErrBadReply},
		"no list":      {`echo '{"result":{"type":"agent_list"}}'`, herdr.ErrBadReply},
		"plain error":  {"echo 'Error: broken pipe' >&2; exit 1", herdr.ErrFailed},
		"no server": {
			`echo '{"error":{"code":"server_not_running","message":"x"}}' >&2; exit 1`,
			herdr.ErrNotRunning,
		},
		"too old": {`[ $1 = --version ] && echo herdr 0.7.4 || exit 2`, herdr.ErrTooOld},
		"usage":   {`[ $1 = --version ] && echo herdr 0.10.0-beta || exit 2`, herdr.ErrUsage},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			path := filepath.Join(t.TempDir(), "herdr")
			if c.script != "" {
				is.NoErr(os.WriteFile(path, []byte("#!/bin/sh\n"+c.script+"\n"), 0o755))
			}
			client := herdr.Client{Runner: herdr.Local{Path: path}}
			if c.want == herdr.ErrNoAnswer {
				client.Timeout = 100 * time.Millisecond
			}
			_, err := client.Agents(t.Context())
			var failure *herdr.Error
			is.True(errors.As(err, &failure))
			is.Equal(failure.Code, c.want)
		})
	}
}
