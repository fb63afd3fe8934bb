package report

// Stage is how far a piece of work has come, as its owner sees it.
// A sweep's state says something else: whether it may go.
type Stage string

// The stages.
const (
	NeedsYou  Stage = "needs-you"
	Working   Stage = "working"
	InReview  Stage = "in-review"
	Merged    Stage = "merged"
	Stale     Stage = "stale"
	Elsewhere Stage = "elsewhere" // another clone's session
	Permanent Stage = "permanent" // a base, or a protected branch
)

// StaleAfterDays is how long unlanded work lies untouched before it is stale.
const StaleAfterDays = 14

// Work describes a session or a branch to the person who owns it.
type Work struct {
	Stage Stage `json:"stage"`
	// Needs says what the work is waiting for its owner to do.
	Needs string `json:"needs,omitempty"`
	// Change is set for unlanded sessions, and for the unlanded branches that were worked on last.
	Change *ChangeSize `json:"change,omitempty"`
	// Parent is the ID of the session that this one is stacked on.
	Parent string `json:"parent,omitempty"`
	// ConflictsWith lists the sessions and bases that merging this one would collide with.
	ConflictsWith []string `json:"conflicts_with,omitempty"`
	// Cleanable marks merged work that nothing seems to keep from clean.
	Cleanable bool `json:"-"`
	// Summary is what a row says of the work, after its agent and its pull request.
	Summary string `json:"-"`
}

// ChangeSize measures the committed work.
type ChangeSize struct {
	Commits int `json:"commits"`
	Added   int `json:"lines_added"`
	Removed int `json:"lines_removed"`
}
