package report

import "github.com/gitshepherd/git-shepherd/internal/session/update"

// Update is the result of update.
type Update struct {
	Schema   string    `json:"schema"`
	Sessions []Rebased `json:"sessions"`
}

// Rebased is one session's row in Update.
type Rebased struct {
	Named
	Outcome   string   `json:"outcome"`
	Detail    string   `json:"detail"`
	Remedy    string   `json:"remedy,omitempty"`
	OldTip    string   `json:"old_tip"`
	Tip       string   `json:"tip"`
	Onto      string   `json:"onto"`
	Conflicts []string `json:"conflicts"`
}

// NewUpdate reports an update.
func NewUpdate(results []update.Result) Update {
	return Update{schema("update"), each(results, func(r update.Result) Rebased {
		return Rebased{named(r.Entry), string(r.Outcome), r.Detail, r.Remedy, r.OldTip, r.Tip, r.Onto, append([]string{}, r.Conflicts...)}
	})}
}
