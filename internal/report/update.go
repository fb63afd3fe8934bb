package report

// Update is the result of update.
type Update struct {
	Schema string `json:"schema"`
	// Run names the run of the trash that takes the update back. It is empty if nothing moved.
	Run      string    `json:"run"`
	Sessions []Rebased `json:"sessions"`
	// Succeeded reports that there was no conflict and no failure, and that no named session was skipped.
	Succeeded bool `json:"-"`
}

// Rebased is one session's row in Update.
type Rebased struct {
	Named
	Label     string   `json:"-"`
	Outcome   string   `json:"outcome"`
	Detail    string   `json:"detail"`
	Remedy    string   `json:"remedy,omitempty"`
	OldTip    string   `json:"old_tip"`
	Tip       string   `json:"tip"`
	Onto      string   `json:"onto"`
	Conflicts []string `json:"conflicts"`
}
