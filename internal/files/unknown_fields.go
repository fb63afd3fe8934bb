package files

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"
)

// member is one field of a JSON object. Both parts are JSON text.
type member struct {
	key   string
	value string
}

func (m member) String() string { return m.key + ":" + m.value }

func enclose(open string, parts []string, end string) string {
	return open + strings.Join(parts, ",") + end
}

// keepUnknown returns the JSON of fresh, a value of type t, with those fields of stored that t does not have.
func keepUnknown(fresh, stored gjson.Result, t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Struct && fresh.IsObject() && stored.IsObject():
		var members []string
		for _, member := range mergeMembers(fresh, stored, t) {
			members = append(members, member.String())
		}
		return enclose("{", members, "}")
	case t.Kind() == reflect.Pointer && identity(fresh, t.Elem()) == identity(stored, t.Elem()):
		return keepUnknown(fresh, stored, t.Elem())
	case t.Kind() == reflect.Slice && fresh.IsArray() && stored.IsArray():
		before := map[string]gjson.Result{}
		for _, element := range stored.Array() {
			before[identity(element, t.Elem())] = element
		}
		var elements []string
		for _, element := range fresh.Array() {
			elements = append(elements, keepUnknown(element, before[identity(element, t.Elem())], t.Elem()))
		}
		return enclose("[", elements, "]")
	}
	return fresh.Raw
}

// mergeMembers is keepUnknown for a struct. The fresh fields come first, in their order.
func mergeMembers(fresh, stored gjson.Result, t reflect.Type) []member {
	fields := jsonFields(t)
	before := stored.Map()
	now := fresh.Map()
	var members []member
	for key, value := range fresh.ForEach {
		if field, known := fields[key.Str]; known {
			value.Raw = keepUnknown(value, before[key.Str], field.Type)
		}
		members = append(members, member{key: key.Raw, value: value.Raw})
	}
	if !stored.IsObject() {
		return members
	}
	for key, value := range stored.ForEach {
		field, known := fields[key.Str]
		switch {
		case now[key.Str].Exists():
		case !known:
			members = append(members, member{key: key.Raw, value: value.Raw})
		case field.Type.Kind() == reflect.Struct:
			// It was left out as zero, but it may have had more inside than we know of.
			if rest := keepUnknown(gjson.Parse("{}"), value, field.Type); rest != "{}" {
				members = append(members, member{key: key.Raw, value: rest})
			}
		}
	}
	return members
}

// jsonFields indexes a struct's fields by their names in JSON.
func jsonFields(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		if name := jsonName(field); name != "" {
			fields[name] = field
		}
	}
	return fields
}

// jsonName returns "" for a field that JSON does not show under a name of its own.
func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if !field.IsExported() || name == "-" || (field.Anonymous && name == "") {
		return ""
	}
	return cmp.Or(name, field.Name)
}

// identity returns text that two JSON values of type t share if they stand for the same thing.
func identity(value gjson.Result, t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return ""
	}
	values := value.Map()
	var keys, plain []string
	for _, field := range reflect.VisibleFields(t) {
		switch member := values[jsonName(field)]; {
		case field.Tag.Get("record") == "key":
			keys = append(keys, member.String())
		case member.Type != gjson.JSON:
			plain = append(plain, member.String())
		}
	}
	if len(keys) > 0 {
		return strings.Join(keys, "\x00")
	}
	return strings.Join(plain, "\x00")
}
