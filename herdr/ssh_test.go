package herdr_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/test/sshtest"
)

// farSide starts an sshd whose user has a shell script for a herdr in ~/.local/bin.
func farSide(t *testing.T, script string, sshdConfig ...string) (host herdr.Host, home string, server *sshtest.Server) {
	is := is.New(t)
	home = t.TempDir()
	bin := filepath.Join(home, ".local", "bin")
	is.NoErr(os.MkdirAll(bin, 0o755))
	is.NoErr(os.WriteFile(filepath.Join(bin, "herdr"), []byte("#!/bin/sh\n"+script), 0o755))
	server = sshtest.Start(t, []string{"HOME=" + home}, sshdConfig...)
	t.Setenv("PATH", server.Bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return herdr.Host{Name: "box", SSH: sshtest.Good}, home, server
}

func TestSSHKeepsTextAsText(t *testing.T) {
	is := is.New(t)
	host, home, server := farSide(t, `printf '%s\0' "$HERDR_SOCKET_PATH" "$@"`)
	host.Herdr = "~/.local/bin/herdr"
	host.Socket = "/a b/it's $(here).sock"
	touch := "touch " + filepath.Join(home, "ran")
	args := []string{
		"-oProxyCommand=x", "", "two\nlines\n", `'; ` + touch + `; '`, "$(" + touch + ")", "`" + touch + "`",
		`"\ * ~ ! } 日本`, strings.Repeat("'", herdr.MaxText),
	}
	out, err := host.Run(t.Context(), args)
	is.NoErr(err)
	is.True(string(out.Stdout) == host.Socket+"\x00"+strings.Join(args, "\x00")+"\x00")
	is.Equal(string(out.Stderr), "") // no notice of the new host key
	is.Equal(server.Connections(), 1)
	_, err = os.Stat(filepath.Join(home, "ran"))
	is.True(errors.Is(err, os.ErrNotExist))
}

func TestSSHStatusComesInBand(t *testing.T) {
	is := is.New(t)
	// This server greets, says goodbye and reports success whatever happened.
	host, _, _ := farSide(t, `printf 'no newline'; echo oops >&2; exit $1`,
		`ForceCommand echo welcome; $SSH_ORIGINAL_COMMAND; echo bye`)
	for status, want := range map[string]int{"3": 3, "255": 255} {
		out, err := host.Run(t.Context(), []string{status})
		is.NoErr(err)
		is.Equal(out, herdr.Output{Stdout: []byte("no newline"), Stderr: []byte("oops\n"), ExitCode: want})
	}
}

func TestSSHFailures(t *testing.T) {
	host, home, _ := farSide(t, `
		case $1 in
		--version) echo herdr 0.7.4;;
		pane) echo '{"error":{"code":"pane_not_found","message":"no"}}' >&2; exit 1;;
		tab) kill $PPID;;
		agent) touch "$HOME/waiting"; while test -e "$HOME/waiting"; do sleep 0.05; done;;
		*) touch "$HOME/ran";;
		esac`)
	expect := func(err error, code herdr.Code, text string) {
		t.Helper()
		if !errors.Is(err, code) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want [%s] and %q", err, code, text)
		}
	}
	ctx := t.Context()

	_, err := host.Client().Pane(ctx, "w1:p1")
	expect(err, herdr.ErrPaneNotFound, "no")
	_, err = host.Check(ctx)
	expect(err, herdr.ErrTooOld, "0.7.4")
	_, err = host.Client().Tabs(ctx, "")
	expect(err, herdr.ErrHostUnreachable, "may have taken effect")
	_, err = host.Client().CreateWorkspace(ctx, herdr.CreateOptions{Dir: filepath.Join(home, "absent")})
	expect(err, herdr.ErrInvalid, `is not a folder on host "box"`)
	if _, err := os.Stat(filepath.Join(home, "ran")); err == nil {
		t.Error("herdr ran although the folder is missing")
	}
	_, err = herdr.Host{Name: "box", SSH: sshtest.Good, Herdr: "/no/herdr"}.Check(ctx)
	expect(err, herdr.ErrNotInstalled, `/no/herdr was not found on host "box"`)
	_, err = herdr.Host{Name: "box", SSH: sshtest.Keyless}.Check(ctx)
	expect(err, herdr.ErrHostUnreachable, "Permission denied")
	_, err = herdr.Host{Name: "box", SSH: sshtest.Good, User: "nobody@example"}.Check(ctx)
	expect(err, herdr.ErrHostUnreachable, "nobody@example@127.0.0.1: Permission denied")

	cancelled, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for cancelled.Err() == nil {
			if _, err := os.Stat(filepath.Join(home, "waiting")); err == nil {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if _, err := host.Client().Agents(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}

	t.Setenv("PATH", home)
	_, err = host.Check(ctx)
	expect(err, herdr.ErrHostUnreachable, "ssh, which is not on PATH")
}
