// Package settings is the one table of git-shepherd's settings, which are git
// config under "shepherd.". A row gives a setting's key, type, default and
// meaning, and is also its reader:
//
//	grace, err := settings.Grace.Read(config)
package settings

import (
	"fmt"
	"strings"
)

// Config is a snapshot of git's config. *git.Config is the implementation.
type Config interface {
	// All returns every value of a key, in the order that git read them.
	All(key string) []string
	// Keys lists the keys that are set, with section and last part in lower case.
	Keys() []string
	// Remotes lists the configured remotes.
	Remotes() []string
	// UsualRemote returns the remote that is meant where none is named, or "".
	UsualRemote() string
}

// Row describes a setting.
type Row struct {
	// Key is the whole key, such as "shepherd.grace".
	Key string
	// Default is written as a user would write it.
	Default string
	// Team reports that the committed .shepherdconfig may set it. A command never has this.
	Team bool
	// Meaning is one or two sentences of Markdown, for the manual.
	Meaning string
}

// Setting reads one row's value as a T.
type Setting[T any] struct {
	Row
	kind    kind[T]
	risky   func(T) bool
	warning string
}

// anySetting is a Setting of any type.
type anySetting interface {
	describe() (row Row, typeName string)
	check(Config) (Fault, bool)
}

// table holds every setting, in the order of table.go.
var table []anySetting

func define[T any](kind kind[T], row Row) *Setting[T] {
	setting := &Setting[T]{Row: row, kind: kind}
	table = append(table, setting)
	return setting
}

// warnIf has Check warn of values that work, but are probably a mistake.
func (s *Setting[T]) warnIf(risky func(T) bool, warning string) *Setting[T] {
	s.risky = risky
	s.warning = warning
	return s
}

func (s *Setting[T]) describe() (Row, string) { return s.Row, s.kind.name }

// IsSet reports whether any config file names the setting.
func (s *Setting[T]) IsSet(config Config) bool { return len(config.All(s.Key)) > 0 }

// Read returns the setting's value, or its default. The error names the key and says what to set.
func (s *Setting[T]) Read(config Config) (T, error) {
	values := config.All(s.Key)
	emptied := len(values) > 0 && last(values) == "" && !s.kind.emptyIsAValue
	if s.Default != "" && (len(values) == 0 || emptied) {
		values = []string{s.Default}
	}
	value, err := s.kind.parse(values, config)
	if err != nil {
		return value, fmt.Errorf("%s%w", s.Key, err)
	}
	return value, nil
}

// Value is Read for the types that have no bad values: text, folders and commands.
func (s *Setting[T]) Value(config Config) T {
	value, _ := s.Read(config)
	return value
}

// last returns the value that counts where a setting is not a list.
func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// find returns the row of a key, in any case.
func find(key string) (Row, bool) {
	for _, setting := range table {
		if row, _ := setting.describe(); strings.EqualFold(row.Key, key) {
			return row, true
		}
	}
	return Row{}, false
}

// IsKey reports whether a key, in any case, is that of a setting.
func IsKey(key string) bool {
	_, found := find(key)
	return found
}
