package report

// Conflicts is the result of conflicts.
type Conflicts struct {
	Schema    string     `json:"schema"`
	Conflicts []Conflict `json:"conflicts"`
	// Editing lists the other sessions that have changed a path which the request named.
	Editing []Editing `json:"editing"`
	// Unchecked lists the sessions whose conflicts may be missing.
	Unchecked []Unchecked `json:"unchecked"`
}

// Conflict is a session that git could not merge with another session, or with its base.
type Conflict struct {
	Session string `json:"session"`
	// With is a session's ID, or a base.
	With  string   `json:"with"`
	Paths []string `json:"paths"`

	// Label and WithLabel are how a person knows the two.
	Label     string `json:"-"`
	WithLabel string `json:"-"`
	WithBase  bool   `json:"-"`
	// Uncommitted and LandedUpTo shape the advice on a conflict with the base.
	Uncommitted bool   `json:"-"`
	LandedUpTo  string `json:"-"`
}

// Editing is a session that has changed some paths.
type Editing struct {
	Session string   `json:"session"`
	Paths   []string `json:"paths"`
	Label   string   `json:"-"`
}

// Unchecked is a session that could not be compared with the others.
type Unchecked struct {
	Session string `json:"session"`
	Error   string `json:"error"`
}
