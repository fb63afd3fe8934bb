package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// schema describes the document exactly: it allows no field that the type lacks, and no null for a list.
func (d document) schema() (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(d.goType, &jsonschema.ForOptions{})
	if err != nil {
		return nil, fmt.Errorf("derive the schema of %s: %w", d.name, err)
	}
	visit(schema, func(part *jsonschema.Schema) {
		if slices.Contains(part.Types, "array") {
			part.Type = "array"
			part.Types = nil
		}
	})
	markEmbeddedOptional(d.goType, schema)
	schema.Properties["schema"].Const = jsonschema.Ptr[any](report.Schema(d.name))
	return schema, nil
}

// markEmbeddedOptional unmarks the required fields that come from an embedded pointer. JSON leaves
// them all out when the pointer is nil, which the library does not know.
func markEmbeddedOptional(goType reflect.Type, schema *jsonschema.Schema) {
	switch {
	case schema == nil:
	case goType.Kind() == reflect.Pointer:
		markEmbeddedOptional(goType.Elem(), schema)
	case goType.Kind() == reflect.Slice:
		markEmbeddedOptional(goType.Elem(), schema.Items)
	case goType.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(goType) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if behindPointer(goType, field) {
				schema.Required = slices.DeleteFunc(schema.Required, func(other string) bool { return other == name })
			}
			markEmbeddedOptional(field.Type, schema.Properties[name])
		}
	}
}

func behindPointer(outer reflect.Type, field reflect.StructField) bool {
	for depth := 1; depth < len(field.Index); depth++ {
		if outer.FieldByIndex(field.Index[:depth]).Type.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// visit calls change on a schema, and on every schema inside it.
func visit(schema *jsonschema.Schema, change func(*jsonschema.Schema)) {
	if schema == nil {
		return
	}
	change(schema)
	visit(schema.Items, change)
	for _, property := range schema.Properties {
		visit(property, change)
	}
}

// validators is by the value of the "schema" field. Each is made when it is first needed.
var validators = func() map[string]func() (*jsonschema.Resolved, error) {
	byName := map[string]func() (*jsonschema.Resolved, error){}
	for _, d := range documents {
		byName[report.Schema(d.name)] = sync.OnceValues(func() (*jsonschema.Resolved, error) {
			schema, err := d.schema()
			if err != nil {
				return nil, err
			}
			return schema.Resolve(nil)
		})
	}
	return byName
}()

// Check validates each document of ours in a program's output. It ignores all other lines.
func Check(output string) error {
	for line := range strings.Lines(output) {
		rest, isOurs := strings.CutPrefix(line, `{"schema":"git-shepherd.`)
		if !isOurs {
			continue
		}
		name, _, _ := strings.Cut(rest, `"`)
		if err := checkDocument("git-shepherd."+name, line); err != nil {
			return fmt.Errorf("the document %s breaks its schema: %w", name, err)
		}
	}
	return nil
}

func checkDocument(name, text string) error {
	makeValidator, known := validators[name]
	if !known {
		return fmt.Errorf("internal/test/schema has no row for %s", name)
	}
	validator, err := makeValidator()
	if err != nil {
		return err
	}
	var instance any
	if err := json.Unmarshal([]byte(text), &instance); err != nil {
		return err
	}
	return validator.Validate(instance)
}
