package herdr

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// object is a JSON object that keeps its members in order and their values as they were written.
type object []member

type member struct {
	key    string
	value  json.RawMessage
	offset int // of the value
}

// parseObject splits valid JSON. It refuses a repeated key, one of whose values would be lost.
func parseObject(text []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return nil, errors.New("not an object")
	}
	var members object
	seen := map[string]bool{}
	for decoder.More() {
		key, err := decoder.Token()
		m := member{key: fmt.Sprint(key)}
		if err := errors.Join(err, decoder.Decode(&m.value)); err != nil {
			return nil, err
		}
		if seen[m.key] {
			return nil, fmt.Errorf("%q is there twice", m.key)
		}
		seen[m.key] = true
		m.offset = int(decoder.InputOffset()) - len(m.value)
		members = append(members, m)
	}
	return members, nil
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) keys() []string {
	var keys []string
	for _, m := range o {
		keys = append(keys, m.key)
	}
	return keys
}

func (o object) get(key string) json.RawMessage {
	if i := o.index(key); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) with(key string, value json.RawMessage) object {
	if i := o.index(key); i >= 0 {
		o[i].value = value
		return o
	}
	return append(o, member{key: key, value: value})
}

func (o object) without(key string) object {
	return slices.DeleteFunc(o, func(m member) bool { return m.key == key })
}

func (o object) encode() json.RawMessage {
	pairs := make([][]byte, len(o))
	for i, m := range o {
		pairs[i] = fmt.Appendf(nil, "%s:%s", jsonString(m.key), m.value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(pairs, []byte(",")))
}

func jsonString(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}
