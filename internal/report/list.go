package report

// The states that a sweep gives a session or a branch.
const (
	Live     = "live"
	Grace    = "grace"
	Held     = "held"
	Reapable = "reapable"
)

// List is the result of list.
type List struct {
	Schema          string          `json:"schema"`
	Base            string          `json:"base"`
	Sessions        []ListedSession `json:"sessions"`
	Branches        []ListedBranch  `json:"branches"`
	Unadopted       []Unadopted     `json:"unadopted"`
	MoreWithHistory int             `json:"more_with_history"`
	// Remote and Abandoned are set only in the list of a remote, which has no sessions.
	Remote string `json:"remote,omitempty"`
	// Abandoned has the authors with most abandoned branches first.
	Abandoned []Abandoned `json:"abandoned,omitzero"`
	// Warnings are mistakes in the settings of a remote's sweep.
	Warnings []string `json:"warnings,omitzero"`
}

// Standing is what sessions and branches have in common.
type Standing struct {
	Tip      string `json:"tip"`
	State    string `json:"state"`
	Unpushed int    `json:"unpushed"`
	Verdict  string `json:"verdict"`
	Active   string `json:"active,omitempty"`
	Holds    []Hold `json:"holds"`
	Work
	Row Row `json:"-"`
}

// Hold is one reason to keep something.
type Hold struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy"`
	// Futile marks a remedy that would not free the item, because the item is protected too.
	Futile bool `json:"-"`
}

// ListedSession is a session's row.
type ListedSession struct {
	Named
	Standing
	Released bool   `json:"released"`
	Empty    bool   `json:"empty"`
	Host     string `json:"host"`
	// User is the user.name of whoever started it.
	User    string `json:"user,omitempty"`
	Clone   string `json:"clone"`
	Foreign bool   `json:"foreign"`
	Progress
	// Size is the worktree's disk use in bytes, if it was asked for.
	Size *int64 `json:"size,omitempty"`
}

// ListedBranch is the row of a branch that is no session's.
type ListedBranch struct {
	Branch string `json:"branch"`
	Standing
	// Request is known only after a fetch, where shepherd.forge names a source.
	Request
	// Agent is the one that works in the branch's worktree, if its hooks report to us.
	Agent *Agent `json:"agent,omitempty"`
	// OnRemote is set only for a branch of a remote.
	*OnRemote
}

// Unadopted is a worktree with no lease.
type Unadopted struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Size   *int64 `json:"size,omitempty"`
}

// Progress is how far a listed session has come.
type Progress struct {
	Agent   *Agent `json:"agent,omitempty"`
	Ready   bool   `json:"ready"`
	Stopped bool   `json:"stopped"`
	Limited bool   `json:"usage_limit"`
	Plan    string `json:"plan,omitempty"`
	Request
	// Merging marks a member of a live train whose pull request is open.
	Merging bool `json:"merging"`
}

// Everywhere is the result of list --everywhere.
type Everywhere struct {
	Schema       string           `json:"schema"`
	Repositories []RepositoryList `json:"repositories"`
}

// RepositoryList is one repository's list.
type RepositoryList struct {
	Repository string `json:"repository"`
	List
}
