package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// mcpOffered and mcpWorked hold "tool" or "tool action", for the check that nothing goes untested.
var mcpOffered, mcpWorked sync.Map

// mcpClient is an MCP client of one run of `git-shepherd mcp`.
type mcpClient struct {
	*sdk.ClientSession
	t    *testing.T
	home string
	env  []string
}

// mcpConnect starts the server in dir, with a home of its own.
func mcpConnect(t *testing.T, dir string, env ...string) *mcpClient {
	t.Helper()
	c := &mcpClient{t: t, home: testrepo.TempDir(t)}
	c.env = append(append(os.Environ(), "HOME="+c.home, "CLAUDE_CONFIG_DIR="+c.home), env...)
	cmd := exec.Command(testrepo.Binary(t), "mcp")
	cmd.Dir = dir
	cmd.Env = c.env
	cmd.Stderr = t.Output()
	var err error
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	c.ClientSession, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	is.New(t).NoErr(err)
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return c
}

func (c *mcpClient) transcripts() string { return filepath.Join(c.home, "projects") }

// try calls a tool. Its arguments are the members of a JSON object, with each %s replaced by a value as JSON.
func (c *mcpClient) try(ctx context.Context, tool, args string, values ...any) (text string, failed bool, err error) {
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i], err = json.Marshal(value)
		if err != nil {
			return "", false, err
		}
	}
	object := fmt.Sprintf("{"+args+"}", encoded...)
	result, err := c.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(object)})
	if err != nil {
		return "", false, err
	}
	if !result.IsError {
		mcpWorked.Store(strings.TrimSpace(tool+" "+gjson.Get(object, "action").Str), true)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError, nil
}

// call returns the result of a call that must work.
func (c *mcpClient) call(tool, args string, values ...any) mcpResult {
	c.t.Helper()
	text, failed, err := c.try(c.t.Context(), tool, args, values...)
	if err != nil || failed || !gjson.Valid(text) {
		c.t.Fatalf("%s{%s} %v: %s %v", tool, args, values, text, err)
	}
	if !strings.HasPrefix(tool, "necromancy_") && gjson.Get(text, "hint").Str == "" {
		c.t.Errorf("%s{%s} gave no hint: %s", tool, args, text)
	}
	return mcpResult{t: c.t, text: text}
}

// refuses checks that a call fails with a text that holds want.
func (c *mcpClient) refuses(want, tool, args string, values ...any) {
	c.t.Helper()
	text, failed, err := c.try(c.t.Context(), tool, args, values...)
	if err != nil || !failed || !strings.HasPrefix(text, "[") || !strings.Contains(text, want) {
		c.t.Errorf("%s{%s} %v: got %s %v, want a failure with %s", tool, args, values, text, err, want)
	}
}

type mcpResult struct {
	t    *testing.T
	text string
}

func (r mcpResult) get(path string) string { return gjson.Get(r.text, path).String() }

// has checks what lies at a gjson path: a string as it is, anything else as JSON.
func (r mcpResult) has(path, want string) mcpResult {
	r.t.Helper()
	value := gjson.Get(r.text, path)
	got := value.Raw
	if value.Type == gjson.String {
		got = value.Str
	}
	if got != want {
		r.t.Errorf("%s is %s, want %s, in %s", path, got, want, r.text)
	}
	return r
}
