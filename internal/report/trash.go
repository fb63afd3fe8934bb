package report

import "cmp"

// Trash is the result of trash.
type Trash struct {
	Schema string     `json:"schema"`
	Runs   []TrashRun `json:"runs"`
	// Forgotten is the run that was just deleted for good.
	Forgotten *TrashRun `json:"forgotten,omitempty"`
}

// TrashRun is a run that can still be undone.
type TrashRun struct {
	Run     string `json:"run"`
	Action  string `json:"action"`
	Time    string `json:"time,omitempty"`
	Expires string `json:"expires,omitempty"`
	// Bytes is the size of the run's files. Commits are not counted.
	Bytes int64       `json:"bytes"`
	Items []TrashItem `json:"items"`
	Error string      `json:"error,omitempty"`
}

// LastCopies names the items whose work is nowhere else. It needs their Contents.
func (r TrashRun) LastCopies() []string {
	var labels []string
	for _, item := range r.Items {
		if item.Contents != nil && item.Contents.LastCopy {
			labels = append(labels, item.Label())
		}
	}
	return labels
}

// TrashItem is one item of a run. An item that is unproved outlasts the run's expiry.
type TrashItem struct {
	Branch   string `json:"branch"`
	Tip      string `json:"tip"`
	Session  string `json:"session"`
	Name     string `json:"name"`
	Unproved bool   `json:"unproved"`
	// Moved marks a branch that was not removed, but moved on from Tip by an update.
	Moved bool  `json:"moved"`
	Bytes int64 `json:"bytes"`
	// Contents is there only for what was asked about by name.
	Contents *TrashContents `json:"contents,omitempty"`
}

// Label is what a person calls the item.
func (i TrashItem) Label() string { return cmp.Or(i.Branch, i.Session) }

// TrashContents is what the trash has of an item.
type TrashContents struct {
	// Commits are those that the base does not have.
	Commits []TrashCommit `json:"commits"`
	Files   []string      `json:"files"`
	// LastCopy reports unlanded commits, or files, that are nowhere else.
	LastCopy bool `json:"last_copy"`
}

// TrashCommit is a commit in the trash.
type TrashCommit struct {
	ID      string `json:"commit"`
	Subject string `json:"subject"`
}
