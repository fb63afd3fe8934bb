// Package report holds the JSON documents that commands and tools return. Their
// fields are a public contract: add to them, and never change or remove one.
package report

import (
	"time"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// Schema returns the value of a document's "schema" field.
func Schema(name string) string { return "git-shepherd." + name + ".v1" }

func schema(name string) string { return Schema(name) }

// each converts a list, and never returns nil, which JSON would write as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func named(e sweep.Entry) Named {
	return Named{ID: e.Session.ID, Name: e.Session.Name, Branch: e.Branch, Worktree: e.Worktree}
}

// NewSession describes a session's entry.
func NewSession(e sweep.Entry) Session { return Session{schema("session"), named(e)} }

// NewChanges starts the report of a command.
func NewChanges(command string) *Changes { return &Changes{schema(command), []Change{}} }

// Add records one session's outcome.
func (c *Changes) Add(e sweep.Entry, changed bool, err error) {
	c.Sessions = append(c.Sessions, Change{Named: named(e), Changed: changed && err == nil, Error: message(err)})
}

// Short abbreviates a commit's ID for a person.
func Short(id string) string { return id[:min(len(id), 10)] }
