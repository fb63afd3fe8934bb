package mcp

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
)

// span is the range of a whole number. A most of zero leaves it open.
type span struct{ least, most int }

// schemaOf infers the schema of a struct of arguments. A field's enum tag lists its values.
func schemaOf[In any](ranges map[string]span, actions []actionInfo) *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[statuses](): statusesSchema()},
	})
	if err != nil {
		panic(err)
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[In]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if values := field.Tag.Get("enum"); values != "" {
			schema.Properties[name].Enum = enum(strings.Fields(values)...)
		}
	}
	for _, property := range schema.Properties {
		// Some clients refuse a list of types, and null is dropped before validation anyway.
		types := slices.DeleteFunc(property.Types, func(t string) bool { return t == "null" })
		if len(types) == 1 {
			property.Type = types[0]
			property.Types = nil
		}
	}
	for name, r := range ranges {
		schema.Properties[name].Minimum = new(float64(r.least))
		if r.most > 0 {
			schema.Properties[name].Maximum = new(float64(r.most))
		}
	}
	for _, action := range actions {
		schema.Properties["action"].Enum = append(schema.Properties["action"].Enum, action.name)
	}
	return schema
}

func enum(values ...string) []any {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return all
}

// arguments is a call's JSON object, by name. The tool's own type gives each value its meaning.
type arguments map[string]json.RawMessage

// validated treats null as absent, as clients send it for what they leave out.
func validated(schema *jsonschema.Resolved, raw json.RawMessage) (arguments, error) {
	var args arguments
	if len(raw) > 0 && json.Unmarshal(raw, &args) != nil {
		return nil, errors.New("the arguments must be a JSON object")
	}
	if args == nil {
		args = arguments{}
	}
	maps.DeleteFunc(args, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	var untyped any // The validator takes only what encoding/json makes of an unknown type.
	if err := args.decode(&untyped); err != nil {
		return nil, err
	}
	if err := schema.Validate(untyped); err != nil {
		plain := strings.NewReplacer("validating root: ", "", "validating /properties/", "")
		return nil, errors.New(plain.Replace(err.Error()))
	}
	// Encoding it again turns 5.0, which the schema takes for an integer, into the 5 that an int accepts.
	canonical, err := json.Marshal(untyped)
	if err != nil {
		return nil, err
	}
	return args, json.Unmarshal(canonical, &args)
}

func (a arguments) get(name string) gjson.Result { return gjson.ParseBytes(a[name]) }

// has is false for an empty string or list too.
func (a arguments) has(name string) bool {
	value := a.get(name)
	if value.IsArray() {
		return len(value.Array()) > 0
	}
	return value.String() != ""
}

func (a arguments) decode(into any) error {
	raw, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, into)
}
