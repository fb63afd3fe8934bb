// Package herdr is a typed client of the herdr terminal multiplexer's command
// line, version 0.8.2 or later.
//
// Each method runs herdr once, under a timeout. Text and labels reach herdr as
// text even when they look like its flags, and an ID is never left for herdr
// to guess from what its window has in focus.
//
// herdr gives pane IDs out again after a restart. Remember a pane by its
// terminal ID, and look it up with [FindTerminal] before typing or closing.
// After a live handoff only the shell's process tells a pane: see [Client.PaneProcesses].
package herdr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

const defaultTimeout = 10 * time.Second

// Client talks to one herdr server. The zero value uses the herdr on PATH and
// the server that the environment names. It is safe for concurrent use.
type Client struct {
	// Runner runs the command line. Nil means Local{}.
	Runner Runner
	// Session names a herdr session, and outranks the environment.
	Session string
	// Timeout limits each call, on top of any time that the call is asked to
	// wait. Zero means ten seconds.
	Timeout time.Duration
}

func (c *Client) runner() Runner {
	if c.Runner == nil {
		return Local{}
	}
	return c.Runner
}

// run returns what a successful command printed.
func (c *Client) run(ctx context.Context, cmd *command) ([]byte, error) {
	out, err := c.exec(ctx, cmd)
	if err != nil {
		return nil, err
	}
	if out.ExitCode == 0 {
		return out.Stdout, nil
	}
	err = failure(out)
	if errors.Is(err, ErrUsage) {
		// An older herdr lacks commands that we use, and says only "usage".
		if _, old := c.Version(ctx); errors.Is(old, ErrTooOld) {
			return nil, old
		}
	}
	return nil, err
}

func (c *Client) exec(ctx context.Context, cmd *command) (Output, error) {
	args, err := cmd.argv(c.Session)
	if err != nil {
		return Output{}, err
	}
	limit := cmp.Or(c.Timeout, defaultTimeout) + cmd.wait
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, err := c.runner().Run(limited, args)
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return Output{}, ctx.Err()
	case limited.Err() != nil:
		return Output{}, errorf(ErrNoAnswer, "herdr did not answer %q within %s; see `herdr status`", cmd.name, limit)
	}
	return Output{}, err
}

// result runs a command that answers in an envelope, and decodes its result.
func result[T any](ctx context.Context, c *Client, cmd *command, resultType string) (T, error) {
	var value T
	stdout, err := c.run(ctx, cmd)
	if err != nil {
		return value, err
	}
	var envelope struct{ Result json.RawMessage }
	var kind struct{ Type string }
	if json.Unmarshal(stdout, &envelope) != nil || json.Unmarshal(envelope.Result, &kind) != nil ||
		kind.Type != resultType || json.Unmarshal(envelope.Result, &value) != nil {
		return value, badReply(cmd, stdout)
	}
	return value, nil
}

// field is result for an answer of which one field matters. That field must be
// there: a reply without its list must not read as an empty list.
func field[T any](ctx context.Context, c *Client, cmd *command, resultType, name string) (T, error) {
	var value T
	fields, err := result[map[string]json.RawMessage](ctx, c, cmd, resultType)
	if err != nil {
		return value, err
	}
	if raw := fields[name]; string(raw) == "null" || json.Unmarshal(raw, &value) != nil {
		return value, errorf(ErrBadReply, "herdr's answer to %q has no readable %q", cmd.name, name)
	}
	return value, nil
}

// bare runs a command that prints a JSON object with no envelope.
func bare[T any](ctx context.Context, c *Client, cmd *command) (T, error) {
	var value T
	stdout, err := c.run(ctx, cmd.add("--json"))
	if err != nil {
		return value, err
	}
	if json.Unmarshal(stdout, &value) != nil {
		return value, badReply(cmd, stdout)
	}
	return value, nil
}

// ok runs a command whose result says no more than that it worked.
func (c *Client) ok(ctx context.Context, cmd *command) error {
	_, err := result[struct{}](ctx, c, cmd, "ok")
	return err
}

// silent runs a command that prints nothing when it works.
func (c *Client) silent(ctx context.Context, cmd *command) error {
	stdout, err := c.run(ctx, cmd)
	if err == nil && len(bytes.TrimSpace(stdout)) > 0 {
		return badReply(cmd, stdout)
	}
	return err
}

func failure(out Output) error {
	for line := range bytes.Lines(out.Stderr) {
		var envelope struct{ Error Error }
		if json.Unmarshal(line, &envelope) == nil && envelope.Error.Code != "" {
			return &envelope.Error
		}
	}
	said := excerpt(out.Stderr)
	if out.ExitCode == 2 {
		return errorf(ErrUsage, "herdr did not understand the command: %q", said)
	}
	return errorf(ErrFailed, "herdr exited with status %d: %q", out.ExitCode, said)
}

func badReply(cmd *command, stdout []byte) error {
	return errorf(ErrBadReply, "herdr's answer to %q can't be read: %q; check that `herdr` on PATH is the real one",
		cmd.name, excerpt(stdout))
}

func excerpt(output []byte) string {
	const limit = 300
	text := strings.TrimSpace(string(output))
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
