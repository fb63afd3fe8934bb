// Package report holds the JSON documents that commands and tools return. Their
// fields are a public contract: add to them, and never change or remove one.
package report

import (
	"time"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/landed"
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

// Named identifies a session.
type Named struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Branch   string `json:"branch"`
	Worktree string `json:"worktree"`
}

func named(e sweep.Entry) Named {
	return Named{ID: e.Session.ID, Name: e.Session.Name, Branch: e.Branch, Worktree: e.Worktree}
}

// Session is the result of start and resume.
type Session struct {
	Schema string `json:"schema"`
	Named
}

// NewSession describes a session's entry.
func NewSession(e sweep.Entry) Session { return Session{schema("session"), named(e)} }

// Changes is the result of a command that acts on several sessions.
type Changes struct {
	Schema   string   `json:"schema"`
	Sessions []Change `json:"sessions"`
}

// Change says whether a command had anything to do for a session.
type Change struct {
	Named
	Changed bool   `json:"changed"`
	Error   string `json:"error,omitempty"`
}

// NewChanges starts the report of a command.
func NewChanges(command string) *Changes { return &Changes{schema(command), []Change{}} }

// Add records one session's outcome.
func (c *Changes) Add(e sweep.Entry, changed bool, err error) {
	c.Sessions = append(c.Sessions, Change{named(e), changed && err == nil, message(err)})
}

// Evidence is a verdict with its proof.
type Evidence struct {
	Verdict string `json:"verdict"`
	Proof   string `json:"proof"`
	Witness string `json:"witness"`
	Onto    string `json:"onto"`
	// Reason says why a verdict is unknown.
	Reason string `json:"reason,omitempty"`
}

func evidence(r landed.Result) Evidence {
	return Evidence{Verdict: r.Verdict.String(), Proof: string(r.Proof), Witness: r.Witness, Onto: r.Onto, Reason: r.Reason}
}

// Landed is the result of landed.
type Landed struct {
	Schema   string    `json:"schema"`
	Branches []Verdict `json:"branches"`
}

// Verdict is one branch's row in Landed.
type Verdict struct {
	Branch string `json:"branch"`
	Tip    string `json:"tip"`
	// Base is the base's commit, and BaseRef its name.
	Base    string `json:"base"`
	BaseRef string `json:"base_ref"`
	Evidence
}

// NewLanded reports verdicts.
func NewLanded(judged []session.Judged) Landed {
	return Landed{schema("landed"), each(judged, func(j session.Judged) Verdict {
		return Verdict{Branch: j.Branch, Tip: j.Tip, Base: j.Base.ID, BaseRef: j.Base.Ref, Evidence: evidence(j.Result)}
	})}
}
