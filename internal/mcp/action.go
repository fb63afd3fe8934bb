package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// actionInfo is what a client is told of one of a tool's actions.
type actionInfo struct {
	name string
	// needs names the arguments that it can't do without, separated by spaces.
	needs string
	help  string
}

// action is one thing that a tool does with an Env, such as a herdr client.
type action[Env, In any] struct {
	name, needs, help string
	run               func(context.Context, Env, In) (reply, error)
}

// chosen is the argument that picks an action.
type chosen struct {
	Action string `json:"action"`
}

func (c chosen) action() string { return c.Action }

// withActions makes t dispatch on its "action" argument.
func withActions[Env any, In interface{ action() string }](
	t tool[In], open func(context.Context, In) (Env, error), actions []action[Env, In],
) tool[In] {
	byName := map[string]action[Env, In]{}
	for _, a := range actions {
		byName[a.name] = a
		t.actions = append(t.actions, actionInfo{a.name, a.needs, a.help})
	}
	t.run = func(ctx context.Context, in In) (any, error) {
		env, err := open(ctx, in)
		if err != nil {
			return nil, err
		}
		return byName[in.action()].run(ctx, env, in) // the schema admits no other name
	}
	return t
}

func describe(actions []actionInfo) string {
	if len(actions) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\nActions, with the arguments that each requires:")
	for _, a := range actions {
		fmt.Fprintf(&text, "\n- %s(%s): %s", a.name, strings.ReplaceAll(a.needs, " ", ", "), a.help)
	}
	return text.String()
}

func checkNeeds(tool string, actions []actionInfo, args arguments) error {
	for _, a := range actions {
		for name := range strings.FieldsSeq(a.needs) {
			if args["action"] == a.name && !args.has(name) {
				return missing(tool, a.name, name)
			}
		}
	}
	return nil
}

// checkSelectors refuses an empty choice of what to act on, which would pass for no choice, and so for all.
func checkSelectors(tool string, args arguments) error {
	for _, name := range []string{"session", "sessions", "names", "branches"} {
		if list, _ := args[name].([]any); args[name] != nil && !args.has(name) || slices.Contains(list, any("")) {
			return invalidf("%s: %q is empty, or has an empty name; name what to act on, or leave it out for the default", tool, name)
		}
	}
	return nil
}

func missing(tool, action, argument string) error {
	return invalidf("%s{action:%q} requires %q", tool, action, argument)
}
