package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// actionInfo is what a client is told of one of a tool's actions.
type actionInfo struct {
	name string
	// args names its arguments, separated by spaces. An optional argument ends in "?".
	args string
	help string
}

// action is one thing that a tool does with an Env, such as a herdr client.
type action[Env, In any] struct {
	name, args, help string
	run              func(context.Context, Env, In) (reply, error)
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
		t.actions = append(t.actions, actionInfo{name: a.name, args: a.args, help: a.help})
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
	text.WriteString("\nActions, with their arguments (? marks an optional one):")
	for _, a := range actions {
		fmt.Fprintf(&text, "\n- %s(%s): %s", a.name, strings.ReplaceAll(a.args, " ", ", "), a.help)
	}
	return text.String()
}

// checkAction refuses a call that lacks an argument of its action, or has one that the action would ignore.
func (t tool[In]) checkAction(args arguments) error {
	i := slices.IndexFunc(t.actions, func(a actionInfo) bool { return args.get("action").Str == a.name })
	if i < 0 {
		return nil
	}
	a := t.actions[i]
	for name := range strings.FieldsSeq(a.args) {
		if !strings.HasSuffix(name, "?") && !args.has(name) {
			return missing(t.name, a.name, name)
		}
	}
	takes := strings.Fields(strings.ReplaceAll(a.args+" "+t.common, "?", ""))
	for _, name := range slices.Sorted(maps.Keys(args)) {
		given := name != "action" && args.has(name) && args.get(name).Type != gjson.False
		if t.common != "" && given && !slices.Contains(takes, name) {
			return invalidf("%s{action:%q} does not take %q; it takes %s",
				t.name, a.name, name, strings.Join(takes, ", "))
		}
	}
	return nil
}

// checkSelectors refuses an empty choice of what to act on, which would pass for no choice, and so for all.
func checkSelectors(tool string, args arguments) error {
	for _, name := range []string{"session", "sessions", "names", "branches"} {
		empty := args[name] != nil && !args.has(name)
		isBlank := func(item gjson.Result) bool { return item.String() == "" }
		if empty || slices.ContainsFunc(args.get(name).Array(), isBlank) {
			return invalidf("%s: %q is empty, or has an empty name; "+
				"name what to act on, or leave it out for the default", tool, name)
		}
	}
	return nil
}

func missing(tool, action, argument string) error {
	return invalidf("%s{action:%q} requires %q", tool, action, argument)
}
