package mcp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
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
			Title:           t.title,
			ReadOnlyHint:    t.effect == readsOnly,
			IdempotentHint:  t.effect == readsOnly,
			DestructiveHint: new(t.effect == destroys),
			OpenWorldHint:   &t.reachesOut,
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
	ctx, heard := withNotes(ctx)
	result, err := t.run(ctx, in)
	if err != nil {
		return "", err
	}
	if r, ok := result.(reply); ok {
		r.Notes = append(heard.all(), r.Notes...)
		result = r
	}
	text, err := encode(result)
	return string(text), err
}
