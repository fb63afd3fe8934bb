package herdr

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	minVersion = "0.8.2"
	// stopTime is how long herdr waits for a session's panes to end.
	stopTime = 15 * time.Second
)

// Version returns the command line's version, such as "0.8.2". With one that
// is too old it also returns [ErrTooOld]. It needs no server.
func (c *Client) Version(ctx context.Context) (string, error) {
	cmd := newCommand("--version")
	out, err := c.exec(ctx, cmd)
	if err != nil {
		return "", err
	}
	if out.ExitCode != 0 {
		return "", failure(out)
	}
	version, named := strings.CutPrefix(strings.TrimSpace(string(out.Stdout)), "herdr ")
	have := versionNumbers(version)
	if !named || have == nil {
		return "", badReply(cmd, out.Stdout)
	}
	if slices.Compare(have, versionNumbers(minVersion)) < 0 {
		return version, errorf(ErrTooOld, "herdr %s is too old; update it to %s or later",
			excerpt([]byte(version)), minVersion)
	}
	return version, nil
}

func versionNumbers(version string) []int {
	n := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]); err != nil {
		return nil
	}
	return n
}

// Server is the state of the server that a client talks to.
type Server struct {
	Running bool   `json:"running"`
	Version string `json:"version,omitempty"`
	// Compatible says that the running server speaks the command line's protocol.
	Compatible bool   `json:"compatible"`
	Socket     string `json:"socket"`
}

// Server reports on the server. It does not fail if the server is not running.
func (c *Client) Server(ctx context.Context) (Server, error) {
	server, err := bare[Server](ctx, c, newCommand("status", "server"))
	if err == nil && server.Socket == "" {
		err = errorf(ErrBadReply, "herdr's status names no socket")
	}
	return server, err
}

// StartServer starts a server without a window, unless one is running, and
// waits until it answers. The server outlives this process, and hands its
// environment to every pane. It needs a [Local] runner.
func (c *Client) StartServer(ctx context.Context) error {
	local, ok := c.runner().(Local)
	if !ok {
		return errorf(ErrInvalid, "a server can be started only on this machine")
	}
	if server, err := c.Server(ctx); err != nil || server.Running {
		return err
	}
	args, err := newCommand("server").argv(c.Session)
	if err != nil {
		return err
	}
	cmd := local.command(context.WithoutCancel(ctx), args)
	cmd.Dir = string(os.PathSeparator) // keep no folder of the caller's busy
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return launchError(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return c.awaitServer(ctx, exited)
}

func (c *Client) awaitServer(ctx context.Context, exited <-chan error) error {
	limit := cmp.Or(c.Timeout, defaultTimeout)
	deadline := time.After(limit)
	why := "it does not answer"
	for {
		// An exit is not yet a failure: a server started at the same moment may have won.
		if server, err := c.Server(ctx); err != nil || server.Running {
			return err
		}
		select {
		case err := <-exited:
			why = fmt.Sprintf("it ended (%v)", err)
		case <-deadline:
			return errorf(ErrNotRunning, "the server did not start within %s: %s; run `herdr server` to see why",
				limit, why)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Session is one of herdr's named servers, not an agent's conversation.
type Session struct {
	Name    string `json:"name"`
	Default bool   `json:"default"`
	Running bool   `json:"running"`
	Socket  string `json:"socket_path"`
	Dir     string `json:"session_dir"`
}

// Sessions lists the sessions, stopped ones too. It needs no server.
func (c *Client) Sessions(ctx context.Context) ([]Session, error) {
	list, err := bare[struct{ Sessions []Session }](ctx, c, newCommand("session", "list"))
	if err == nil && list.Sessions == nil {
		err = errorf(ErrBadReply, "herdr's answer to \"session list\" has no sessions")
	}
	return list.Sessions, err
}

// StopSession ends every pane of a session, the default one included.
func (c *Client) StopSession(ctx context.Context, name string) error {
	cmd := newCommand("session", "stop").word("the name", name)
	cmd.wait = stopTime
	_, err := bare[struct{}](ctx, c, cmd)
	return err
}

// DeleteSession forgets a stopped session, so that its panes are not restored.
func (c *Client) DeleteSession(ctx context.Context, name string) error {
	_, err := bare[struct{}](ctx, c, newCommand("session", "delete").word("the name", name))
	return err
}
