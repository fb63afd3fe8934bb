package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/tidwall/gjson"
)

// ErrNewer is returned for a record whose format version is above the one that is read.
var ErrNewer = errors.New("a newer git-shepherd wrote it")

// Format reads and writes one kind of record: a JSON object whose first field,
// "version", is the Format's. The record's Go struct has no field for the version.
//
// A later release may add fields without raising the version, so a rewrite keeps
// the fields that the struct does not have. It does so inside lists and pointers
// too, where it knows an element again by the fields tagged `record:"key"` or,
// if there are none, by all its plain fields.
type Format struct {
	Version int
}

// Decode fills record, a pointer to a struct. It reads the version before anything else.
func (f Format) Decode(data []byte, record any) error {
	data = TrimBOM(data)
	if err := f.check(data); err != nil {
		return err
	}
	return json.Unmarshal(data, record)
}

func (f Format) check(data []byte) error {
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return fmt.Errorf("it is not valid JSON: %w", err)
	}
	switch {
	//safety:false a newer record is refused
	case header.Version > f.Version:
		return fmt.Errorf("%w (format version %d; this one reads up to %d)", ErrNewer, header.Version, f.Version)
	case header.Version < 1:
		return errors.New("it has no format version")
	}
	return nil
}

// Encode returns a struct's JSON. Stored is the record that it replaces, or nil.
func (f Format) Encode(record any, stored []byte) ([]byte, error) {
	data, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	members := []string{fmt.Sprintf(`"version":%d`, f.Version)}
	before := gjson.ParseBytes(TrimBOM(stored))
	recordType := reflect.Indirect(reflect.ValueOf(record)).Type()
	for _, member := range mergeMembers(gjson.ParseBytes(data), before, recordType) {
		if member.key != `"version"` {
			members = append(members, member.String())
		}
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(enclose("{", members, "}")), "", "  "); err != nil {
		return nil, err
	}
	return append(indented.Bytes(), '\n'), nil
}

// Read decodes a file, and reports whether there was one. Its error names the file.
func (f Format) Read(path string, record any) (found bool, err error) {
	data, err := ReadText(path)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = f.Decode(data, record)
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return true, nil
}

// Write replaces a file that only its owner may read, in one step. It refuses to
// replace a newer record, and keeps nothing of a corrupt one.
func (f Format) Write(path string, record any) error {
	stored, _ := ReadText(path) // what cannot be read has no field to keep
	if err := f.check(stored); errors.Is(err, ErrNewer) {
		return fmt.Errorf("%s cannot be changed: %w", path, err)
	} else if err != nil {
		stored = nil
	}
	data, err := f.Encode(record, stored)
	if err != nil {
		return err
	}
	return Write(path, data, 0o600)
}
