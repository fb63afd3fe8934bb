package recalled

import "time"

// Anchor is a fact picked from a conversation, with the turn it came from.
type Anchor struct {
	Text  string `json:"text"`
	Index int    `json:"index"`
}

// Ends is how a conversation began and where it stopped. Either may be nil.
type Ends struct {
	Ask       *Anchor `json:"ask"`
	LastState *Anchor `json:"lastState"`
}

// AnchorLists holds the newest anchors of each kind, oldest first.
type AnchorLists struct {
	Commits   []Anchor `json:"commits"`
	PRs       []Anchor `json:"prs"`
	Versions  []Anchor `json:"versions"`
	Files     []Anchor `json:"files"`
	Errors    []Anchor `json:"errors"`
	Tests     []Anchor `json:"tests"`
	Decisions []Anchor `json:"decisions"`
	// Omitted counts the older anchors left out, by the JSON name of their list.
	Omitted map[string]int `json:"omitted"`
}

// Anchors is what a reader wants first from a conversation.
type Anchors struct {
	Ends
	AnchorLists
	Skipped Skipped `json:"skipped,omitzero"`
}

// Written is when a conversation was last written to, in epoch milliseconds and in RFC 3339.
type Written struct {
	Millis int64     `json:"mtime"`
	Time   time.Time `json:"time"`
}

// Summary is one conversation of a digest.
type Summary struct {
	ID string `json:"sessionId"`
	Written
	Turns int `json:"turnCount"`
	Ends
	Anchors AnchorLists `json:"anchors"`
	// CatchUp marks a conversation that read transcripts and edited nothing.
	CatchUp    bool   `json:"catchUp,omitempty"`
	Entrypoint string `json:"entrypoint,omitempty"`
}

// Digest is the newest conversations of a space.
type Digest struct {
	Dir       string    `json:"cwd"`
	Summaries []Summary `json:"sessions"`
	// Total adds Unread to the summaries, though some of those may be headless or without turns.
	Total     int  `json:"total"`
	Truncated bool `json:"truncated"`
	// Unread counts the older files, which were not opened.
	Unread          int     `json:"unread"`
	HeadlessSkipped int     `json:"headlessSkipped"`
	Skipped         Skipped `json:"skipped,omitzero"`
}
