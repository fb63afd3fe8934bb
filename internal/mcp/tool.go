package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// effect is the most that any call of a tool can do.
type effect int

const (
	readsOnly effect = iota
	destroys
)

// tool is an MCP tool whose arguments decode into In, and whose result is one block of JSON.
type tool[In any] struct {
	name, title, description string
	effect                   effect
	// reachesOut is true if a call can use the network.
	reachesOut bool
	// ranges bounds whole numbers, by the name of the argument.
	ranges  map[string]span
	actions []actionInfo
	// common names the arguments that every action takes. If it is set, an action's own are the only others allowed.
	common string
	run    func(context.Context, In) (any, error)
}

func (t tool[In]) addTo(server *sdk.Server) {
	schema := schemaOf[In](t.ranges, t.actions)
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(fmt.Sprintf("schema of %s: %v", t.name, err))
	}
	server.AddTool(&sdk.Tool{
		Name: t.name, Description: t.description + describe(t.actions), InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{
			Title: t.title, ReadOnlyHint: t.effect == readsOnly, IdempotentHint: t.effect == readsOnly,
			DestructiveHint: new(t.effect == destroys), OpenWorldHint: &t.reachesOut,
		},
	}, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		text, err := t.call(ctx, resolved, req.Params.Arguments)
		if err != nil {
			text = coded(err).Error()
		}
		return &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
	})
}

func (t tool[In]) call(ctx context.Context, schema *jsonschema.Resolved, raw json.RawMessage) (string, error) {
	args, err := validated(schema, raw)
	if err != nil {
		return "", invalidf("%s: %v", t.name, err)
	}
	if err := t.checkAction(args); err != nil {
		return "", err
	}
	if err := checkSelectors(t.name, args); err != nil {
		return "", err
	}
	var in In
	if err := args.decode(&in); err != nil {
		return "", invalidf("%s: %v", t.name, err)
	}
	result, err := t.run(ctx, in)
	if err != nil {
		return "", err
	}
	text, err := encode(result)
	return string(text), err
}

// failure is an error as a client sees it.
type failure struct{ code, message string }

func (f *failure) Error() string { return "[" + f.code + "] " + f.message }

func failf(code, format string, args ...any) error {
	return &failure{code, fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) error { return failf("invalid_argument", format, args...) }

func coded(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	if e, ok := errors.AsType[*herdr.Error](err); ok {
		// Keep what a caller added around herdr's own words.
		return &failure{string(e.Code), strings.Replace(err.Error(), e.Error(), e.Message, 1)}
	}
	if e, ok := errors.AsType[*transcript.Error](err); ok {
		return &failure{e.Code, err.Error()}
	}
	switch {
	case errors.Is(err, git.ErrNotRepository):
		return &failure{"not_a_repository", `not in a git repository; pass a folder of one as "cwd"`}
	case errors.Is(err, ledger.ErrNoSession), errors.Is(err, sweep.ErrUnknownName):
		return &failure{"unknown_session", err.Error()}
	}
	return &failure{"failed", err.Error()}
}
