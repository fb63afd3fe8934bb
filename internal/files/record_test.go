package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"
)

type testPart struct {
	ID   string `json:"id,omitempty" record:"key"`
	Done bool   `json:"done,omitempty"`
}

type testRecord struct {
	Name   string     `json:"name,omitempty"`
	Inner  testPart   `json:"inner,omitzero"`
	Holder *testPart  `json:"holder,omitempty"`
	Parts  []testPart `json:"parts,omitempty"`
}

func TestRewriteKeepsUnknownFields(t *testing.T) {
	for _, test := range []struct {
		name   string
		stored string
		fresh  testRecord
		want   string
	}{
		{
			name:   "at the top, while a known field is cleared",
			stored: `{"later":[1],"version":1,"name":"old"}`,
			want:   `{"version":1,"later":[1]}`,
		},
		{
			name:   "in a struct that has become zero",
			stored: `{"version":1,"inner":{"done":true,"later":1}}`,
			want:   `{"version":1,"inner":{"later":1}}`,
		},
		{
			name:   "in a pointer to the same thing",
			stored: `{"version":1,"holder":{"id":"a","later":1}}`,
			fresh:  testRecord{Holder: &testPart{ID: "a", Done: true}},
			want:   `{"version":1,"holder":{"id":"a","done":true,"later":1}}`,
		},
		{
			name:   "not in a pointer to another",
			stored: `{"version":1,"holder":{"id":"a","later":1}}`,
			fresh:  testRecord{Holder: &testPart{ID: "b"}},
			want:   `{"version":1,"holder":{"id":"b"}}`,
		},
		{
			name:   "not in a pointer that was cleared",
			stored: `{"version":1,"holder":{"id":"a","later":1}}`,
			want:   `{"version":1}`,
		},
		{
			name:   "in an element that has moved and changed",
			stored: `{"version":1,"parts":[{"id":"a","later":1},{"id":"b","later":2}]}`,
			fresh:  testRecord{Parts: []testPart{{ID: "b", Done: true}}},
			want:   `{"version":1,"parts":[{"id":"b","done":true,"later":2}]}`,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			is := is.New(t)
			data, err := Format{Version: 1}.Encode(test.fresh, []byte(test.stored))
			is.NoErr(err)
			var compact bytes.Buffer
			is.NoErr(json.Compact(&compact, data))
			is.Equal(compact.String(), test.want)
		})
	}
}

func TestANewerRecordIsNeitherReadNorReplaced(t *testing.T) {
	is := is.New(t)
	path := filepath.Join(t.TempDir(), "record.json")
	is.NoErr(os.WriteFile(path, []byte("\ufeff"+`{"version":2,"name":7}`), 0o600))
	format := Format{Version: 1}
	_, err := format.Read(path, &testRecord{})
	is.True(errors.Is(err, ErrNewer))
	is.True(errors.Is(format.Write(path, testRecord{}), ErrNewer))
}
